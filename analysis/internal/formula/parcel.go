package formula

import (
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/jinja"
)

// Most of what states print is data that the filter yaml writes only for Salt to read it back. Where nobody wants the
// text, a short ticket is printed instead, and the reader of YAML fetches the data by that. Values so keep their origin too.

const ticketStart, ticketEnd = "⟨#", "⟩"

// parcelSize is about how many bytes a parcel does not share with others.
const parcelSize = 4 << 10

func dumpYAML(c jinja.Call, v jinja.Value, isFlow bool) jinja.Value {
	h := hostOf(c)
	if !h.mayUseTickets || !h.library.hasRoom() || v.Kind() != jinja.Map && !v.IsSequence() {
		return writeYAML(c.Render, v, isFlow)
	}
	frozen := c.Freeze(v)
	ticket := ticketStart + strconv.FormatUint(uint64(frozen.Digest()), 36) + ticketEnd
	h.library.parcels.get(ticket, true, func() jinja.Value {
		h.library.size.Add(parcelSize)
		return frozen
	})
	h.hasUsedTickets = true
	return jinja.NewText(ticket)
}

// redeem returns the data that a scalar stands for, or else the scalar.
func (l *Library) redeem(text string) jinja.Value {
	if strings.HasPrefix(text, ticketStart) {
		if parcel, isKnown := l.parcels.find(text); isKnown {
			return parcel
		}
	}
	return jinja.NewText(text)
}
