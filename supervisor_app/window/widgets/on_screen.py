"""A note of what a view shows, so that it is not drawn again for nothing."""


class OnScreen:
    def __init__(self) -> None:
        self._shown: tuple[object, ...] | None = None

    def changes_to(self, *things: object) -> bool:
        """Note that these very objects are to be shown, and say whether others were before."""
        before, self._shown = self._shown, things
        return before is None or list(map(id, before)) != list(map(id, things))

    def clear(self) -> None:
        self._shown = None
