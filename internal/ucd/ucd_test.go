package ucd

import (
	"testing"
	"unicode"
)

func TestCategoriesAgreeWithGoOnOldCharacters(t *testing.T) {
	for r := range rune(0x3000) {
		if unicode.IsLetter(r) && !IsAlpha(r) || unicode.IsDigit(r) != IsDecimal(r) {
			t.Errorf("%U has category %s", r, Category(r))
		}
	}
	if !IsAlpha(0x10D50) || ToLower(0x10D50) != 0x10D70 {
		t.Error("Garay, new in Unicode 16, is missing")
	}
}

func TestNamesRoundTrip(t *testing.T) {
	for r := rune(0); r <= maxRune; r += 3 {
		if name := Name(r); name != "" {
			if got, ok := Lookup(name); !ok || got != r {
				t.Fatalf("Lookup(%q) = %U, %v; want %U", name, got, ok, r)
			}
		}
	}
	for name, want := range map[string]rune{"line feed": '\n', "NUL": 0, "HANGUL SYLLABLE GAG": '각', "semicolon": ';'} {
		if got, ok := Lookup(name); !ok || got != want {
			t.Errorf("Lookup(%q) = %U, %v", name, got, ok)
		}
	}
	if _, ok := Lookup("KEYCAP DIGIT ONE"); ok || LookupSequence("KEYCAP DIGIT ONE") != "1\ufe0f\u20e3" {
		t.Error("a named sequence is not a character")
	}
}

func TestNormalize(t *testing.T) {
	const text = "\u1e9b\u0323 각\xed\xa0\x80"
	for form, want := range map[Form]string{
		NFC:  text,
		NFD:  "\u017f\u0323\u0307 \u1100\u1161\u11a8\xed\xa0\x80",
		NFKC: "\u1e69 각\xed\xa0\x80",
		NFKD: "s\u0323\u0307 \u1100\u1161\u11a8\xed\xa0\x80",
	} {
		if got := Normalize(form, text); got != want {
			t.Errorf("form %d: got %+q, want %+q", form, got, want)
		}
	}
}

func TestValuesAndCases(t *testing.T) {
	if half, _ := NumericValue('½'); half != 0.5 || DecimalValue('٣') != 3 || DecimalValue('²') != -1 || DigitValue('²') != 2 {
		t.Error("wrong numeric values")
	}
	if Full(Upper, 'ß') != "SS" || Full(Upper, 'a') != "" || To(Title, 'ǆ') != 'ǅ' || !IsCaseIgnorable('\'') {
		t.Error("wrong case data")
	}
}
