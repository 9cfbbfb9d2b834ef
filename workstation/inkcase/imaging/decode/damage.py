"""Whether compressed pictures are whole. Decoders fill what is missing with grey, black or white, silently.

Each check raises Undecodable for a picture that is not all there, and may return notes on lesser doubts.
"""

import io
import re
import zlib
from collections.abc import Callable
from mmap import mmap

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from inkcase.imaging.decode.limits import Size, Undecodable, check_pixels

CUT_SHORT = "its picture is cut short or damaged"
DAMAGED = "its picture is damaged"
DOUBTFUL = "A picture's compressed data has faults, so part of it may be wrong."
END_MARKER = b"\xff\xd9"  # of JPEG and JPEG 2000 alike
JPEG_FILLING = 128  # the grey that libjpeg gives a block without data
LOST_SECTOR = bytes(512)  # what recovery from a failing disk leaves
JPEG_PADDING = 32  # bytes; scanners leave a few spare ones before a marker
CHUNK = 1 << 18  # bytes inflated at a time; they stay in the processor's cache
FLATE_FLUSH = b"\0\0\xff\xff"  # some writers stop at a flush and write no last block
FAX_END = "000000000001" * 2  # ITU-T T.6's end of block
FAX_GAP = "0" * 32  # no sequence of its codes has so many zeros
JBIG2_PAGE = 48  # ITU-T T.88's segment type for page information
JBIG2_REGIONS = {6, 7, 22, 23, 38, 39, 42, 43}  # the types that draw on the page
JBIG2_UNKNOWN_LENGTH = 0xFFFFFFFF


def cut_box(data: bytes | mmap) -> bytes | None:
    """The type of the top-level box that runs past the end of a HEIC or MP4 file; None if none does."""
    at = 0
    while at + 8 <= len(data):
        size = int.from_bytes(data[at : at + 4])
        size = int.from_bytes(data[at + 8 : at + 16]) if size == 1 else size
        if at + size > len(data):
            return data[at + 4 : at + 8]
        at += size or len(data)  # 0 means "to the end"
    return None


def looks_damaged(image: Image.Image, data: bytes) -> bool:
    """Whether a loaded JPEG deserves `check_jpeg`: it has a lost sector, or libjpeg's filling at an edge."""
    metadata = sum(len(segment) for _, segment in getattr(image, "applist", ()))  # which is often padded
    if data.find(LOST_SECTOR, metadata) >= 0:
        return True
    width, height = image.size
    for left, top, right, bottom in (
        (0, 0, 1, height),
        (width - 1, 0, width, height),
        (0, 0, width, 1),
        (0, height - 1, width, height),
    ):
        edge = image.crop((left, top, right, bottom)).convert("RGB").tobytes()
        if bytes([JPEG_FILLING]) * 3 * 8 in edge:
            return True
    return False


def _with_height(data: bytes, size: Size) -> bytes:
    """Sheet-fed scanners write a JPEG's header before they know its height. The PDF then states it."""
    width, height = size
    frame = re.search(rb"\xff[\xc0-\xc2]\0.\x08(..)" + re.escape(width.to_bytes(2)), data, re.DOTALL)
    if frame is None or 0 < int.from_bytes(frame[1]) <= height:
        return data
    return data[: frame.start(1)] + height.to_bytes(2) + data[frame.end(1) :]


def check_jpeg(data: bytes, stated: Size | None = None) -> list[str]:
    """Reads every block, and heeds libjpeg's warnings. `stated` is the size that a PDF gives the picture."""
    import simplejpeg

    data = data[max(data.find(b"\xff\xd8\xff"), 0) :] + END_MARKER  # to lack only the marker is harmless
    if stated:
        data = _with_height(data, stated)
    try:
        header = Image.open(io.BytesIO(data), formats=["JPEG"])
    except OSError:
        raise Undecodable(DAMAGED) from None
    check_pixels(*header.size)
    try:
        simplejpeg.decode_jpeg(data, "CMYK" if header.mode == "CMYK" else "GRAY", min_width=1, min_height=1)
    except ValueError as error:
        if re.search("premature end|bad Huffman|bad arithmetic|instead of RST", str(error), re.IGNORECASE):
            raise Undecodable(CUT_SHORT) from None
        header.draft(None, (1, 1))
        header.load()  # Pillow knows more layouts, and raises for what libjpeg cannot read at all
        spare = re.search(r"(\d+) extraneous bytes", str(error))
        if spare and int(spare[1]) > JPEG_PADDING:
            return [DOUBTFUL]
    return []


def check_jpeg_2000(data: bytes) -> list[str]:
    """The codestream must have its header, a tile, and after that its end marker."""
    header = data.find(b"\xff\x4f\xff\x51")
    tile = data.find(b"\xff\x90\x00\x0a", max(header, 0))
    if header < 0 or tile < 0:
        raise Undecodable(DAMAGED)
    if data.find(END_MARKER, tile + 12) < 0:
        raise Undecodable(CUT_SHORT)
    return []


def check_flate(data: bytes, least: int, most: int) -> list[str]:
    """The data must give at least `least` bytes. It is not read much past `most`."""
    inflater, length, checksum = zlib.decompressobj(-zlib.MAX_WBITS), 0, 1
    try:
        for start in range(2, len(data), CHUNK):  # after zlib's header
            pending = data[start : start + CHUNK]
            while length <= most and not inflater.eof and (part := inflater.decompress(pending, CHUNK)):
                length += len(part)
                checksum = zlib.adler32(part, checksum)
                pending = inflater.unconsumed_tail
    except zlib.error:
        raise Undecodable(DAMAGED) from None
    if length < least:
        raise Undecodable(CUT_SHORT)
    stated = inflater.unused_data[:4]
    if len(stated) == 4 and stated != checksum.to_bytes(4):
        return [DOUBTFUL]
    return []


def flate_ends(data: bytes) -> bool:
    """Whether Flate data of unknown length can be read to its last block, or to a flush."""
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    pending = data[2:]
    try:
        while not inflater.eof and inflater.decompress(pending, CHUNK):
            pending = inflater.unconsumed_tail
    except zlib.error:
        return False
    return inflater.eof or not data or FLATE_FLUSH in data[-10:]


def check_fax(data: bytes, group_4: bool, decode: Callable[[bytes], NDArray[np.uint8]]) -> None:
    """CCITT data is whole if it has its end mark, or if `decode` gives the same rows whatever follows it."""
    data = data.rstrip(b"\0")
    if group_4:
        bits = f"{int.from_bytes(data):0{8 * len(data)}b}"
        codes, end, _ = bits.partition(FAX_END)  # some writers leave other data after the end
        if FAX_GAP in codes:
            raise Undecodable(DAMAGED)
        if end:
            return
    noise = np.random.default_rng(0).bytes(1024)
    if not np.array_equal(decode(data + b"\0")[:-1], decode(data + b"\0" + noise)[:-1]):
        raise Undecodable(CUT_SHORT)


def check_jbig2(data: bytes) -> list[str]:
    """Every segment must be as long as its header says (ITU-T T.88, 7.2), and one must draw on the page."""
    at, kinds = 0, set()
    while at + 11 <= len(data):  # the shortest header
        number, flags, referred = int.from_bytes(data[at : at + 4]), data[at + 4], data[at + 5] >> 5
        if referred == 7:  # the long form of the count
            referred = int.from_bytes(data[at + 5 : at + 9]) & 0x1FFFFFFF
            at += 9 + (referred + 8) // 8
        else:
            at += 6
        if number <= 256:
            at += referred
        elif number <= 65536:
            at += referred * 2
        else:
            at += referred * 4
        at += 4 if flags & 0x40 else 1  # the page that it belongs to
        kinds.add(flags & 0x3F)
        length = int.from_bytes(data[at : at + 4])
        if length == JBIG2_UNKNOWN_LENGTH:
            break
        at += 4 + length
        if at > len(data):
            raise Undecodable(CUT_SHORT)
    if JBIG2_PAGE not in kinds or not kinds & JBIG2_REGIONS:
        raise Undecodable(CUT_SHORT)
    return []
