# The second half of the stock cycle, after its own mirror image.
# The lead-in and lead-out swing each leg while it is lifted: dragged into place, they turn the body by 25 degrees.
format: 1
aliases: [back, reverse, walk_backward]
lead_in:
  - {set: {R3: 135, L4: 135}, wait_ms: 100}
  - {set: {L2: 90, R1: 180}, wait_ms: 100}
  - {set: {R3: 180, L4: 180}, wait_ms: 100}
  - {set: {R4: 45, L3: 45}, wait_ms: 100}
  - {set: {L1: 90}, wait_ms: 100}
repeat: units
loop:
  - {set: {L4: 135, R4: 0}, wait_ms: 100}
  - {set: {L3: 0, R3: 135, L2: 135, R1: 90}, wait_ms: 100}
  - {set: {R2: 90, L1: 0}, wait_ms: 100}
  - {set: {R4: 45, L4: 180}, wait_ms: 100}
  - {set: {R3: 180, L3: 45, R2: 45, L1: 90}, wait_ms: 100}
  - {set: {L2: 90, R1: 180}, wait_ms: 100}
lead_out:
  - {set: {L1: 45}, wait_ms: 100}
  - {set: {R4: 0, L3: 0}, wait_ms: 100}
  - {set: {R3: 135, L4: 135}, wait_ms: 100}
  - {set: {L2: 135, R1: 135}, wait_ms: 100}
  - {set: stand}
