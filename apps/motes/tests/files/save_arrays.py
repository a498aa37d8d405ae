"""Saves one small table in each of the forms that NumPy has for it."""

import numpy as np

table = np.array([[-1.5, 1000, 2], [0.25, -0.03, 4]])
np.save("plain", table)
np.save("big", table.astype(">f8"))
np.save("fortran", np.asfortranarray(table))
with open("version2.npy", "wb") as file:
    np.lib.format.write_array(file, table, version=(2, 0))
np.save("integers", np.array([[-3, 300, 1]], dtype=">i2"))
np.save("objects", table.astype(object))

padded = np.dtype([("m", "u1"), ("name", "U3"), ("X", ">f4"), ("y", "<f8")], align=True)
np.save("structured", np.array([(m, "abc", x, y) for x, y, m in table], dtype=padded))
vectors = np.dtype([("pos", "f8", (2,)), ("mass", "f4")])
np.save("vectors", np.array([((x, y), m) for x, y, m in table], dtype=vectors))
