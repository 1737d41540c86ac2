"""The parts of a packed request that keep their text until something in them changes."""

from .encoding import to_json


class Table:
    """The different values that units have, as JSON, and for each unit the place of its value among those."""

    def __init__(self, filler: str) -> None:
        """The `filler` is a harmless value for the places that no unit uses any more."""
        self._filler = filler
        # A unit that has no value has -1.
        self.places: list[int] = []
        self._values: list[str] = []
        self._user_counts: list[int] = []
        self._place_of: dict[str, int] = {}
        self._free_places: list[int] = []
        self._json: str | None = None

    def put(self, index: int, value: str) -> None:
        """Gives a unit this value, or none for ""."""
        old = self.places[index]
        if value != (self._values[old] if old >= 0 else ""):
            self._release(old)
            self.places[index] = self._use(value) if value else -1
            self._json = None

    def resize(self, length: int) -> None:
        for place in self.places[length:]:
            self._release(place)
        self.places = self.places[:length] + [-1] * (length - len(self.places))
        self._json = None

    def fields(self, values_name: str, places_name: str) -> str:
        """Returns the values and the places as two fields of a request, each with a comma after it."""
        if self._json is None:
            self._json = f'"{values_name}":[{",".join(self._values)}],"{places_name}":{to_json(self.places)},'
        return self._json if self._place_of else ""

    def _use(self, value: str) -> int:
        if value not in self._place_of:
            if not self._free_places:
                self._free_places.append(len(self._values))
                self._values.append(self._filler)
                self._user_counts.append(0)
            self._place_of[value] = self._free_places.pop()
        place = self._place_of[value]
        self._values[place] = value
        self._user_counts[place] += 1
        return place

    def _release(self, place: int) -> None:
        if place < 0:
            return
        self._user_counts[place] -= 1
        if self._user_counts[place] == 0:
            del self._place_of[self._values[place]]
            self._values[place] = self._filler
            self._free_places.append(place)


class Memos:
    """The units' memos. The server's text is sent back as it came, and is split only to read or change one memo."""

    def __init__(self, text: str = "") -> None:
        self._text = text
        self._list: list[str] | None = None

    @property
    def text(self) -> str:
        return self._text if self._list is None else ",".join(self._list)

    def split(self) -> list[str]:
        """Returns a memo for each unit, in a list that may be changed."""
        if self._list is None:
            self._list = self._text.split(",")
        return self._list
