//! The suite that proves a Motes backend gives the same bits as the others.
