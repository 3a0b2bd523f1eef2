# A whole motion: a lead-in, a loop played a number of times, and a lead-out. It lasts 60 s at most.

uint8 MAX_KEYFRAMES=60    # What fits in one datagram to the body.

bool stand_first          # Ease to the stand pose before the first keyframe.
uint8 loop_begin          # Index of the loop's first keyframe.
uint8 loop_end            # Index just past its last. Equal to loop_begin when there is no loop.
uint16 loop_count         # Cycles to play: at least 1 with a loop, 0 without.
Keyframe[<=60] keyframes  # In playing order; at least one.
