# Body link, safety to body: stop. Repeated until BodyStatus shows another epoch. It has no age limit.

uint32 epoch  # The epoch to end. Once it has ended, so has everything started in it, and a repeat does nothing.
