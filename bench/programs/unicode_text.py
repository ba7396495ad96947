"""Text outside ASCII: indexing, slicing, case, searching, translation, sorting and encoding."""
SCALE = 16000

WORDS = ("café Straße naïve smörgåsbord Привет библиотека шалаш καλημέρα Ωμέγα "
         "東京 図書館 しんぶんし 안녕하세요 שלום مرحبا 🙂🙃 plain text").split()
PLAIN = str.maketrans("éïöåß", "eioas")

def is_palindrome(word):
    i, j = 0, len(word) - 1
    while i < j and word[i] == word[j]:
        i += 1
        j -= 1
    return i >= j

def main():
    seed = 37
    letters = {}
    palindromes = size = check = 0
    for _ in range(SCALE):
        picked = []
        for _ in range(10):
            seed = seed * 48271 % 2147483647
            picked.append(WORDS[seed % len(WORDS)])
        line = " · ".join(picked)
        for ch in line.casefold():
            if ch.isalpha():
                letters[ch] = letters.get(ch, 0) + 1
        for i in range(0, len(line), 3):
            check += ord(line[i])
        palindromes += sum(is_palindrome(word) for word in line.split(" · "))
        title = f"«{line[5:35].upper():^40}» {min(picked)} {line[::-1][:8]}"
        check += line.find("図書") + line.count("а") + len(line.translate(PLAIN).replace("·", "—"))
        data = title.encode()
        size += len(data) + len(data.decode().strip("«»")) + len(sorted(picked, key=str.lower)[5])
    print(len(letters), max(letters.values()), palindromes, size, check)

main()
