"""A judge for objectives: is a colour in the middle of the picture? Put your own model in `decide`.

./ainekio exec python3 examples/judge.py &
./ainekio do right --until "judge facing: red"
"""

from contextlib import suppress

import cv2
import numpy as np
import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node

from ainekio_msgs.srv import Judge

CHANNELS = ("blue", "green", "red")


def decide(request: Judge.Request, response: Judge.Response) -> Judge.Response:
    response.still_id = request.still.id  # A verdict that does not cite its still is refused.
    colour = request.question.lower()
    if colour not in CHANNELS:
        response.verdict, response.reason = Judge.Response.CANNOT_TELL, f"ask for one of {', '.join(CHANNELS)}"
        return response
    picture = cv2.imdecode(np.frombuffer(request.still.image.data, np.uint8), cv2.IMREAD_COLOR)
    middle = np.array_split(picture, 3, axis=1)[1].astype(int)
    wanted = middle[:, :, CHANNELS.index(colour)]
    response.value = float(np.mean((wanted > 80) & (wanted > 1.2 * (middle.sum(axis=2) - wanted))))
    response.verdict = Judge.Response.MET if response.value >= 0.01 else Judge.Response.NOT_MET
    response.reason = f"{colour} covers {response.value:.1%} of the middle third"
    return response


if __name__ == "__main__":
    rclpy.init()
    node = Node("facing")
    node.create_service(Judge, "judges/facing", decide)
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        while rclpy.ok():  # `rclpy.spin` can miss a signal that comes just after a request, and then waits for ever.
            rclpy.spin_once(node, timeout_sec=1)
