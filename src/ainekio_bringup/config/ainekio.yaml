# Ainekio's parameters, with their defaults. To change some, put those alone in a file of the same shape
# and start with `params_file:=FILE`. Launch arguments such as `gait` are not repeated here.

ainekio:
  ros__parameters:
    format: 1  # The version of this file's layout.

sim:
  ros__parameters:
    # The simulated pack, in volts: 0 to 9. At 0 the board runs on USB, with no pack.
    battery_voltage: 7.9
    # Coefficient of sliding friction between the feet and the floor: 0.1 to 2.
    floor_friction: 0.8
    # From the knee's axis to the tip of the foot, in millimetres: 30 to 100.
    # Sesame's stock legs measure 47.06, and Ainekio's long printed legs 63.82.
    lower_leg_mm:
      front_left: 47.06
      front_right: 47.06
      rear_left: 47.06
      rear_right: 47.06
