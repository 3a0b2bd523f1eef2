"""What Ainekio's nodes and scripts share. A script needs only `ainekio_client.robot.Robot`."""
