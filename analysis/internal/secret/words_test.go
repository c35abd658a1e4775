package secret

import (
	"math/rand/v2"
	"testing"
)

func TestGeneratedPasswordsAreSeldomHarmless(t *testing.T) {
	const small, digits, tries = "abcdefghijklmnopqrstuvwxyz", "0123456789", 5000
	random := rand.New(rand.NewPCG(1, 2))
	for _, kind := range []struct {
		alphabet          string
		length, mostShown int
	}{
		{small, 16, tries / 100}, {small + digits, 16, tries / 500}, {"abcdef" + digits, 12, tries / 50},
		{small + "ABCDEFGHIJKLMNOPQRSTUVWXYZ" + digits, 12, tries / 200},
	} {
		shown := 0
		for range tries {
			password := make([]byte, kind.length)
			for i := range password {
				password[i] = kind.alphabet[random.IntN(len(kind.alphabet))]
			}
			if IsHarmless(string(password)) {
				shown++
			}
		}
		t.Logf("%d of %d passwords of %d from %s are shown", shown, tries, kind.length, kind.alphabet)
		if shown > kind.mostShown {
			t.Errorf("that is more than %d", kind.mostShown)
		}
	}
}
