// One buffer holds all of friction, since a kernel may bind only a few. It has the springs, room for the next ones,
// each body's force and torque so far, and each body's friction with solids.

// `kind` is the class of the partner. `head` starts the chain of the bucket with this number, and `next` goes on
// with it: each is one more than a place, or zero.
struct Item { shear: vec3<f32>, body: u32, roll: vec3<f32>, partner: u32, kind: u32, next: u32, head: atomic<u32> }

var<storage, read_write> springs: array<Item>;

fn spring_bucket(body: u32, partner: u32) -> u32 {
    return (body * 4u + ((partner * 0x9e3779b9u) >> 30u)) % springs_budget();
}

fn clear_springs(thread: Thread) {
    if thread.index < springs_budget() {
        atomicStore(&springs[thread.index].head, 0u);
    }
    if thread.index == 0u {
        atomicStore(&status.new_springs, 0u);
    }
}

fn index_springs(thread: Thread) {
    if thread.index < status.springs {
        let bucket = spring_bucket(springs[thread.index].body, springs[thread.index].partner);
        springs[thread.index].next = atomicExchange(&springs[bucket].head, thread.index + 1u);
    }
}

fn is_slack(own: Springs) -> bool {
    return all(own.shear == Vector()) && all(own.roll == Vector());
}

fn recall(body: u32, kind: u32, partner: u32) -> Springs {
    if IS_ROUGH != 0u {
        for (var link = atomicLoad(&springs[spring_bucket(body, partner)].head); link != 0u; link = springs[link - 1u].next) {
            let place = link - 1u;
            if springs[place].body == body && springs[place].partner == partner && springs[place].kind == kind {
                return Springs(narrow(springs[place].shear), narrow(springs[place].roll));
            }
        }
    }
    return Springs(Vector(), Vector());
}

fn put_spring(place: u32, body: u32, kind: u32, partner: u32, own: Springs) {
    springs[place].body = body;
    springs[place].kind = kind;
    springs[place].partner = partner;
    springs[place].shear = widen(own.shear);
    springs[place].roll = widen(own.roll);
}

fn keep_spring(body: u32, kind: u32, partner: u32, own: Springs) {
    if IS_ROUGH != 0u && !is_slack(own) {
        let slot = atomicAdd(&status.new_springs, 1u);
        if afford_springs(slot + 1u) {
            put_spring(springs_budget() + slot, body, kind, partner, own);
        }
    }
}

fn commit_springs(thread: Thread) {
    let count = atomicLoad(&status.new_springs);
    if thread.index == 0u {
        status.springs = count;
    }
    if thread.index < count {
        let place = springs_budget() + thread.index;
        let own = Springs(narrow(springs[place].shear), narrow(springs[place].roll));
        put_spring(thread.index, springs[place].body, springs[place].kind, springs[place].partner, own);
    }
}

// A force, and a torque over the radius.
struct Load { force: Vector, rim: Axial }

fn load_of(slot: u32) -> Load {
    let rim = springs[2u * springs_budget() + slot].roll;
    return Load(narrow(springs[2u * springs_budget() + slot].shear), Axial(rim.x, rim.y, rim.z));
}

fn set_load(slot: u32, load: Load) {
    springs[2u * springs_budget() + slot].shear = widen(load.force);
    springs[2u * springs_budget() + slot].roll = vec3<f32>(load.rim.x, load.rim.y, load.rim.z);
}
