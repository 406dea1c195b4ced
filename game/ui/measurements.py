"""What the game and the brain see, drawn over the field."""

from game.engine.inputs import ahead
from game.ui import theme
from game.ui.canvas import Point
from game.ui.decision import Decision
from game.ui.field import Field
from game.world.courses import Courses
from game.world.lanes import Record
from game.world.sensors import SENSORS
from game.world.shapes import DUCKING_BOXES, FLOOR, SHAPES, STANDING_BOXES, STANDING_Y, Box


def draw_boxes(field: Field, course: Record, dino: Record) -> None:
    pose: tuple[Box, ...] = DUCKING_BOXES if dino["ducking"] else STANDING_BOXES
    owners = [(course["dino_x"], dino["y"], pose)]
    for figure, x, y in zip(course["figure"], course["x"], course["y"], strict=True):
        if figure >= 0:
            owners.append((x, y, SHAPES[int(figure)].boxes))
    for x, y, boxes in owners:
        for box in boxes:
            place = field.place(x + 1 + box.x, y + 1 + box.y, box.width, box.height)
            field.canvas.box(place.inflate(2, 2), theme.WHITE, outline=1)
            field.canvas.box(place, theme.VERMILION, outline=2)


def draw_sensors(
    field: Field, course: Courses, dino: Record, decision: Decision | None = None
) -> None:
    """The labels give what the `decision` was made on, which at a crash is the frame before."""
    seen, dino_x = ahead(course)[0], course.state["dino_x"][0]
    distance, y = (decision.seen[0] if decision else seen)["distance"], dino["y"]
    if (altitude := STANDING_Y - y) > 0:
        foot = FLOOR - altitude
        _ruler(field, (dino_x + 50, foot), (dino_x + 50, FLOOR))
        if altitude > 16 and seen["distance"] > 56 + 110 / field.zoom:
            _label(field, f"altitude {altitude:.0f}", (dino_x + 56, (foot + FLOOR) / 2), "midleft")
    left, right = dino_x + seen["distance"], dino_x + seen["distance"] + seen["width"]
    if not seen["width"] or left > field.span[1]:
        return
    bottom = FLOOR - seen["clearance"]
    top = bottom - seen["height"]
    _ruler(field, (dino_x, FLOOR + 8), (left, FLOOR + 8))
    middle = (
        (dino_x + left) / 2
        if seen["distance"] * field.zoom > 120
        else max(left, dino_x) + 56 / field.zoom
    )
    text = f"distance {distance:.0f}"
    if course.rules.noise and decision and "distance" in decision.policy.sensors:
        sensed = decision.inputs[decision.policy.sensors.index("distance")]
        text += f", sensed as {sensed * SENSORS['distance'].scale:.0f}"
    _label(field, text, (middle, FLOOR + 8), "center")
    _ruler(field, (left, top - 6), (right, top - 6))
    _ruler(field, (right + 6, top), (right + 6, bottom))
    if seen["clearance"]:
        _ruler(field, (right + 6, bottom), (right + 6, FLOOR))
    if seen["distance"] > 70 and right + 12 + 110 / field.zoom < field.span[1]:
        _label(field, f"width {seen['width']:.0f}", ((left + right) / 2, top - 10), "midbottom")
        _label(field, f"height {seen['height']:.0f}", (right + 12, (top + bottom) / 2), "midleft")
        if seen["clearance"]:
            place = right + 12, (bottom + FLOOR) / 2
            _label(field, f"clearance {seen['clearance']:.0f}", place, "midleft")


def _colour(field: Field) -> theme.Colour:
    """It changes at once, as the ink does: halfway between the two, a label could not be read."""
    return (0, 90, 150) if field.darkness < 0.5 else theme.SKY


def _ruler(field: Field, start: Point, end: Point) -> None:
    across = (0, 3) if start[1] == end[1] else (3, 0)
    field.canvas.line([field.at(*start), field.at(*end)], _colour(field), 2)
    for x, y in (start, end):
        tick = [field.at(x - across[0], y - across[1]), field.at(x + across[0], y + across[1])]
        field.canvas.line(tick, _colour(field), 2)


def _label(field: Field, text: str, at: Point, anchor: str) -> None:
    ink = theme.WHITE if field.darkness < 0.5 else theme.BACKGROUND
    field.canvas.tag(text, field.at(*at), ink, _colour(field), anchor)
