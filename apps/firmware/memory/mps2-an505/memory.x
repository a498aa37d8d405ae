/* Arm MPS2 with the AN505 image: a Cortex-M33, which starts in its secure state. */
MEMORY {
    FLASH : ORIGIN = 0x10000000, LENGTH = 4M
    RAM : ORIGIN = 0x38000000, LENGTH = 4M
}
