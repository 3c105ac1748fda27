"""The errors that the library raises on purpose. Each names its cause."""


class DataError(ValueError):
    """A file, its data or the question cannot give an answer."""


class ReadError(DataError):
    """A reader gave nothing, or only a part. `advice` says what to try."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(f"{cause} {advice}".strip())
        self.cause, self.advice = cause, advice


def require(condition: object, fault: str) -> None:
    if not condition:
        raise DataError(fault)
