# Body link, camera to body: what has become of a still. The body keeps its one frame buffer until it knows.

uint8 INCOMPLETE=0   # Send the missing chunks again.
uint8 RECEIVED=1     # The still has been published.
uint8 DAMAGED=2      # It arrived intact and is not a JPEG.

uint32 boot_id       # From the StillChunk.
uint32 still_number  # From the StillChunk.
uint8 verdict        # One of the above.
uint8[32] missing    # Bit (i % 8) of byte (i / 8) is set if chunk i is missing.
