# Body link, safety to body: set or clear the e-stop latch. Repeated until BodyStatus shows the change.

bool engage     # True ends the servo pulses and latches, whatever the other fields hold. False clears.
uint32 boot_id  # For a clear: BodyStatus.boot_id.
uint32 latch    # For a clear: BodyStatus.latch. A clear that names an earlier latch does nothing.
