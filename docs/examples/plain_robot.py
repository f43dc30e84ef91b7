"""A pretend robot that speaks the plain protocol over UDP: python3 plain_robot.py PORT

To make it real, replace move() and sense(), and the socket with a serial port if need be.
"""

import binascii
import math
import socket
import sys
import time

ROBOT = 1
link = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
link.connect(("127.0.0.1", int(sys.argv[1])))
link.settimeout(0.02)
x, y, order, goal, speed = 2.0, 2.0, 0, None, 0.0
started = heard = reported = moved = time.monotonic()


def checksum(text):
    return f"{binascii.crc_hqx(text.encode(), 0xFFFF):04X}"


def move(seconds):
    global x, y
    if goal and (left := math.dist((x, y), goal)) > 0:
        share = min(1, speed * seconds / left)
        x, y = x + share * (goal[0] - x), y + share * (goal[1] - y)


def sense():
    return -40 - 2 * math.dist((x, y), (8, 12))


while True:
    try:
        text, _, crc = link.recv(256).decode(errors="replace").strip().lstrip("$").partition("*")
    except OSError:
        text, crc = "", None
    now = time.monotonic()
    if crc == checksum(text) and text[:1] in ("K", "G", "H"):
        heard = now
        kind, *fields = text.split(",")
        if kind in ("G", "H") and int(fields[0]) == ROBOT:
            order, goal = int(fields[1]), None
            if kind == "G":
                goal, speed = (float(fields[2]), float(fields[3])), float(fields[4])
    if now - heard > 3:  # the console has gone
        goal = None
    move(now - moved)
    moved = now
    if now - reported >= 0.25:
        reported = now
        text = f"R,{ROBOT},{1000 * (now - started):.0f},{order},{x:.3f},{y:.3f},{sense():.2f},90"
        try:
            link.send(f"${text}*{checksum(text)}\n".encode())
        except OSError:
            pass  # nobody is listening yet
