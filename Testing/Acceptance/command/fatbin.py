"""Which GPUs a library has code for. cuobjdump tells the same, but not every toolkit includes it."""

import struct
import subprocess

MAGIC = 0xBA55ED50
PTX, MACHINE_CODE = 1, 2
UNIT_HEADER = struct.Struct("<I2xHQ")  # magic, header bytes, content bytes
ENTRY_HEADER = struct.Struct("<H2xIQ12xI")  # kind, header bytes, content bytes, architecture


def code_in(library, scratch_folder):
    """For each translation unit, the architectures of its machine code and those of its PTX."""
    section = scratch_folder / "nv_fatbin"
    subprocess.run(["objcopy", "-O", "binary", "--only-section=.nv_fatbin", library, section], check=True)
    data = section.read_bytes()
    at = 0
    while at < len(data):
        magic, header_bytes, content_bytes = UNIT_HEADER.unpack_from(data, at)
        if magic != MAGIC:
            raise ValueError(f"{library} has no fat binary at byte {at} of its section")
        at += header_bytes
        end = at + content_bytes
        found = {PTX: set(), MACHINE_CODE: set()}
        while at < end:
            kind, header_bytes, content_bytes, architecture = ENTRY_HEADER.unpack_from(data, at)
            found[kind].add(architecture)
            at += header_bytes + content_bytes
        yield found[MACHINE_CODE], found[PTX]
