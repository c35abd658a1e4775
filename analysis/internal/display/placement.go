package display

// IsPlacedAsSecret reports whether a text is a secret by what stands around it on a line of a template.
func IsPlacedAsSecret(before, text, after string) bool {
	return (&Masker{secrecy: Hide}).hides(before, text, after, nil)
}
