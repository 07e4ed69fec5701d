// Ends every submission. src/engine/gpu/proof.rs explains what it proves.

struct Ticket { previous: u32, number: u32 }

@group(0) @binding(0) var<uniform> ticket: Ticket;
@group(0) @binding(1) var<storage, read_write> acknowledged: u32;

@compute @workgroup_size(1)
fn acknowledge() {
    if acknowledged == ticket.previous {
        acknowledged = ticket.number;
    }
}
