"""Send CRC-checked packets over a noisy radio link with convolutional coding."""

SCALE = 270

POLY_A = 0b1111
POLY_B = 0b1101
NUM_STATES = 8
TAIL_BITS = 3
INFINITY = 1 << 20

noise_state = 0x2545F491


def xorshift32():
    global noise_state
    x = noise_state
    x ^= (x << 13) & 0xFFFFFFFF
    x ^= x >> 17
    x ^= (x << 5) & 0xFFFFFFFF
    noise_state = x
    return x


def crc16(data):
    crc = 0xFFFF
    for byte in data:
        crc ^= byte << 8
        for _ in range(8):
            if crc & 0x8000:
                crc = ((crc << 1) ^ 0x1021) & 0xFFFF
            else:
                crc = (crc << 1) & 0xFFFF
    return crc


# Output symbol for every value of the shift register.
SYMBOLS = [((r & POLY_A).bit_count() & 1) << 1 | ((r & POLY_B).bit_count() & 1)
           for r in range(2 * NUM_STATES)]
DISTANCE = (0, 1, 1, 2)


def encode(frame):
    out = bytearray()
    reg = 0
    for i in range(len(frame) * 8 + TAIL_BITS):
        bit = 0
        if i < len(frame) * 8:
            bit = (frame[i >> 3] >> (7 - (i & 7))) & 1
        reg = ((reg << 1) | bit) & (2 * NUM_STATES - 1)
        out.append(SYMBOLS[reg])
    return out


def decode(symbols):
    metric = [0] + [INFINITY] * (NUM_STATES - 1)
    history = []
    for symbol in symbols:
        new_metric = [0] * NUM_STATES
        decisions = 0
        for state in range(NUM_STATES):
            alt = state + NUM_STATES
            m0 = metric[state >> 1] + DISTANCE[SYMBOLS[state] ^ symbol]
            m1 = metric[alt >> 1] + DISTANCE[SYMBOLS[alt] ^ symbol]
            if m1 < m0:
                new_metric[state] = m1
                decisions |= 1 << state
            else:
                new_metric[state] = m0
        metric = new_metric
        history.append(decisions)

    frame = bytearray((len(symbols) - TAIL_BITS) // 8)
    state = 0
    for i in range(len(symbols) - 1, -1, -1):
        if state & 1:
            frame[i >> 3] |= 0x80 >> (i & 7)
        state = (state + NUM_STATES * ((history[i] >> state) & 1)) >> 1
    return bytes(frame)


def run_link(errors_per_mille):
    good = flipped = digest = 0
    for seq in range(SCALE):
        payload = ("SEQ=%05d;VBAT=%04X" % (seq, xorshift32() & 0xFFFF)).encode("ascii")
        symbols = encode(payload + crc16(payload).to_bytes(2, "big"))
        for i in range(len(symbols)):
            for mask in (1, 2):
                if xorshift32() % 1000 < errors_per_mille:
                    symbols[i] ^= mask
                    flipped += 1
        frame = decode(symbols)
        if crc16(frame[:-2]) == int.from_bytes(frame[-2:], "big"):
            good += 1
        digest = (digest * 31 + sum(frame)) & 0xFFFFFFFF
    print("noise %2d/1000: %d bits flipped, %d of %d good, digest %08x"
          % (errors_per_mille, flipped, good, SCALE, digest))


if __name__ == "__main__":
    for level in (10, 35, 60):
        run_link(level)
