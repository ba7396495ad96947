"""Pack the IANA time zone database (public domain) that CPython finds on its TZPATH.

data/zones.bin holds each distinct TZif file, compressed. data/index.txt has a
line for each key: the file's start and end there, then ABBREVIATION/OFFSET=SAVING
for each summer time that does not save an hour, which TZif does not record.
data/VERSION names the release.
"""

import zlib
import zoneinfo
from datetime import datetime, timedelta
from pathlib import Path

HOUR = timedelta(hours=1)


def unusual_savings(key: str) -> list[str]:
    zone = zoneinfo.ZoneInfo(key)
    savings: dict[str, timedelta] = {}
    moment = datetime(1900, 1, 1, tzinfo=zone)
    while moment.year < 2040:
        if saving := moment.dst():
            offset = (moment.utcoffset() or timedelta()).total_seconds()
            savings[f"{moment.tzname()}/{offset:.0f}"] = saving
        moment += timedelta(days=7)
    return [f"{name}={saving.total_seconds():.0f}" for name, saving in savings.items() if saving != HOUR]


def main() -> None:
    source = next(Path(path) for path in zoneinfo.TZPATH if Path(path).is_dir())
    packed = bytearray()
    places: dict[bytes, str] = {}
    lines = [""]
    for key in sorted(zoneinfo.available_timezones()):
        if not key[0].isupper():  # localtime and the like belong to the machine
            continue
        content = (source / key).read_bytes()
        if content not in places:
            start = len(packed)
            packed += zlib.compress(content, 9)
            places[content] = f"{start} {len(packed)}"
        lines.append(" ".join([key, places[content], *unusual_savings(key)]))
    data = Path(__file__).parent / "data"
    data.mkdir(exist_ok=True)
    (data / "zones.bin").write_bytes(packed)
    (data / "index.txt").write_text("\n".join(lines) + "\n")
    (data / "VERSION").write_text((source / "tzdata.zi").read_text().split()[2] + "\n")


if __name__ == "__main__":
    main()
