"""Integers past 64 bits: factorials, digits of e, modular powers, hashes and decimal conversion."""
import math

SCALE = 450

def digits_of_e(count):
    term = total = 10 ** (count + 5)
    k = 1
    while term:
        term //= k
        total += term
        k += 1
    return str(total)[:count]

def fibonacci(n):
    a, b = 0, 1
    for _ in range(n):
        a, b = b, a + b
    return a

def harmonic(n):
    top, bottom = 0, 1
    for k in range(1, n + 1):
        top, bottom = top * k + bottom, bottom * k
        common = math.gcd(top, bottom)
        top //= common
        bottom //= common
    return top

def fnv(data):
    state = 0xCBF29CE484222325
    for byte in data:
        state = (state ^ byte) * 0x100000001B3 & 0xFFFFFFFFFFFFFFFF
    return state

def main():
    seed = 36
    check = 0
    for _ in range(SCALE):
        seed = seed * 48271 % 2147483647
        product = 1
        for k in range(2, 400 + seed % 50):
            product *= k
        text = str(product) + digits_of_e(500 + seed % 100)
        check += fnv(text.encode()) + int(text[:300]) + math.isqrt(product)
        check += fibonacci(2000 + seed % 100) + harmonic(150) + pow(seed, 2 ** 255 - 21, 2 ** 255 - 19)
        for _ in range(500):
            check = (check * 6364136223846793005 + seed) % (2 ** 89 - 1)
    print(check)

main()
