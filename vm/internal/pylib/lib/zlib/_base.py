"""What compressing and decompressing share."""

WINDOW = 1 << 15
GZIP_MAGIC = b"\x1f\x8b"


class error(Exception):
    """Data or arguments that zlib cannot use."""

    __module__ = "zlib"


def gzip_header_size(data: bytes, start: int = 0) -> int | None:
    """Return the size of the gzip header at start, or None if it is cut short. RFC 1952 has the layout."""
    has_checksum, has_extra, has_name, has_comment = 2, 4, 8, 16
    end = start + 10
    if len(data) < end:
        return None
    flags = data[start + 3]
    if flags & has_extra:
        end += 2 + int.from_bytes(data[end : end + 2], "little")
    for text_field in (has_name, has_comment):
        if flags & text_field and not (end := data.find(0, end) + 1):
            return None
    end += flags & has_checksum
    return end - start if end <= len(data) else None


def gzip_trailer(checksum: int, size: int) -> bytes:
    return checksum.to_bytes(4, "little") + (size % 2**32).to_bytes(4, "little")
