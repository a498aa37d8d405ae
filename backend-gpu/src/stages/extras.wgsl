// A row for each body, then from `spare_rows()` on a spare one for each, for the removal.
var<storage, read_write> extras: array<array<u32, EXTRA_WORDS>>;
var<storage, read_write> newcomer_extras: array<array<u32, EXTRA_WORDS>>;

fn set_extras_aside(index: u32, place: u32) {
    extras[spare_rows() + place] = extras[index];
}

fn restore_extras(index: u32) {
    extras[index] = extras[spare_rows() + index];
}

fn place_extras(newcomer: u32, index: u32) {
    extras[index] = newcomer_extras[newcomer];
}
