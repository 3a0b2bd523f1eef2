# From motion to safety: ask for a trajectory to be played, or withdraw the request with this id.
# One topic carries both, so that a withdrawal cannot overtake its request.

builtin_interfaces/Time stamp  # When the goal was made, or withdrawn.
string id                      # The command's id.
bool withdraw                  # Cancel that command. The fields below are then unused.
string command                 # The motion's name.
string source                  # As in the Perform goal.
string owner                   # As in the Perform goal.
uint32 permit                  # As in the Perform goal; never 0.
Trajectory trajectory          # What to play.
