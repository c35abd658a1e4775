package salt

import (
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
)

// Limits on the count of one repeated entry, and on the copies of one Salt master.
const (
	MaxRepeat        = 10_000
	maxRepeatedBytes = 64_000_000
)

// A repetition is what the copies of one entry share.
type repetition struct {
	params reclass.Value
	symbol string
	// addresses holds, for each placeholder, the address of each copy.
	addresses map[string][]string
}

// An instance is one copy of an entry. Its parameters are only spelled when its node is built. The zero instance has none.
type instance struct {
	*repetition
	host  string
	index int
}

func (n instance) setParams(b *reclass.Builder) {
	if n.repetition == nil {
		return
	}
	for spec := range n.params.Items() {
		repeatedParam{spec, withoutUnicodeMarks(n.valueOf(spec))}.set(b)
	}
}

// valueOf returns what a member of repeat:params comes to for this copy.
func (n instance) valueOf(spec reclass.Value) string {
	text := n.number(spec.Get("value").String(), spec)
	for placeholder, list := range n.addresses {
		text = strings.ReplaceAll(text, placeholder, list[n.index])
	}
	return text
}

// number puts the copy's number into text, as spec says to count.
func (n instance) number(text string, spec reclass.Value) string {
	return strings.ReplaceAll(text, n.symbol, pad(integer(spec.Get("start"), 1)+n.index, integer(spec.Get("digits"), 1)))
}

type repeatedParam struct {
	// spec is the member of repeat:params, and text its value for one copy.
	spec reclass.Value
	text string
}

func (p repeatedParam) set(b *reclass.Builder) {
	path, value := []string{Param, p.spec.Name()}, p.spec.Get("value")
	switch {
	case value.Kind().IsUnsure():
		setRetyped(b, path, value)
	case p.spec.Get("interpolate").IsTrue():
		b.SetYAML(path, "'${_param:"+strings.ReplaceAll(p.text, "'", "")+"}'", value)
	default:
		b.SetYAML(path, p.text, value)
	}
}

func integer(value reclass.Value, fallback int) int {
	if number, err := strconv.Atoi(value.Text()); err == nil {
		return number
	}
	return fallback
}

// repeat returns the copies of an entry, or none if it is faulty.
func (o *derivation) repeat(entry reclass.Value, symbol string) []instance {
	repeat := entry.Get("repeat")
	count, ok := o.repeatCount(repeat)
	if !ok || !o.affordCopies(entry, count, repeat.Get("count")) {
		return nil
	}
	addresses := map[string][]string{}
	for _, kind := range []struct {
		key  string
		list func(first, last string, needed int) ([]string, error)
	}{{"network_ranges", firstHosts}, {"ip_ranges", addressesBetween}} {
		for ranges := range repeat.Get(kind.key).Items() {
			list, err := listRanges(ranges.Text(), count, kind.list)
			if ranges.Kind().IsUnsure() {
				o.Underived++
				return nil
			} else if err != nil {
				o.invalid(ranges.Origin(), fmt.Sprintf("%s of entry %s %v, so Salt generates no nodes", ranges.Name(), entry.Name(), err), "")
				return nil
			}
			addresses["<<"+ranges.Name()+">>"] = list
		}
	}

	shared := &repetition{params: repeat.Get("params"), symbol: symbol, addresses: addresses}
	name := entry.Get("name").Text()
	instances := make([]instance, count)
	for i := range instances {
		instances[i] = instance{repetition: shared, index: i}
		instances[i].host = instances[i].number(name, repeat)
	}
	o.checkRepeat(entry)
	o.checkRepeatedAddresses(instances)
	return instances
}

// affordCopies reports whether the master may make so many more copies of an entry.
func (o *derivation) affordCopies(entry reclass.Value, count int, cause reclass.Value) bool {
	bytes := count * entry.Bulk()
	if o.repeatedBytes+bytes > maxRepeatedBytes {
		o.exceed(cause, fmt.Sprintf("this count takes the Salt master's copies past the limit of %d MB", maxRepeatedBytes/1_000_000))
		return false
	}
	o.repeatedBytes += bytes
	return true
}

// affordSharing is affordCopies for an entry that adds to a node, and so to all that share its mappings. node may be nil.
func (o *derivation) affordSharing(node *storageNode, entry reclass.Value) bool {
	if node == nil || node.repeated.repetition == nil {
		return true
	}
	count := max(node.params.reach(), node.parameters.reach())
	return !hasAnyKey(entry, "params", "parameters") || o.affordCopies(entry, count, node.entries[0].Get("repeat", "count"))
}

func (o *derivation) exceed(at reclass.Value, cause string) {
	message := cause + ", so the entry's nodes are not checked"
	o.Findings = append(o.Findings, finding.New(string(reclass.LimitExceeded), at.Origin().Written().Span(), message, ""))
}

func (o *derivation) repeatCount(repeat reclass.Value) (int, bool) {
	count := repeat.Get("count")
	switch number := integer(count, MaxRepeat+1); {
	case count.Kind().IsUnsure():
		o.Underived++
	case !count.Exists():
		o.invalid(repeat, "repeat has no count, so Salt generates no nodes", "add one")
	case count.Kind() != reclass.Int:
		o.invalid(count.Origin(), fmt.Sprintf("the count of a repeat is %s, so Salt generates no nodes", count.Kind()), "write an integer without quotes")
	case number > MaxRepeat:
		o.exceed(count, fmt.Sprintf("this count is above the limit of %d copies", MaxRepeat))
	default:
		return max(number, 0), true
	}
	return 0, false
}

var errRangeSyntax = errors.New("is not of the form FIRST-LAST,FIRST-LAST")

func listRanges(ranges string, needed int, list func(first, last string, needed int) ([]string, error)) ([]string, error) {
	var addresses []string
	for span := range strings.SplitSeq(ranges, ",") {
		first, last, _ := strings.Cut(span, "-")
		more, err := list(strings.TrimSpace(first), strings.TrimSpace(last), needed-len(addresses))
		if err != nil {
			return nil, errRangeSyntax
		}
		addresses = append(addresses, more...)
	}
	if len(addresses) < needed {
		return nil, fmt.Errorf("has %d addresses for %d nodes", len(addresses), needed)
	}
	return addresses, nil
}

func addressesBetween(first, last string, needed int) ([]string, error) {
	address, firstErr := netip.ParseAddr(first)
	end, lastErr := netip.ParseAddr(last)
	var addresses []string
	for ; address.IsValid() && address.Compare(end) <= 0 && len(addresses) < needed; address = address.Next() {
		addresses = append(addresses, address.String())
	}
	return addresses, errors.Join(firstErr, lastErr)
}

// firstHosts returns the first host of each subnet from first to last.
func firstHosts(first, last string, needed int) ([]string, error) {
	subnet, firstErr := netip.ParsePrefix(first)
	end, lastErr := netip.ParsePrefix(last)
	var hosts []string
	for base := subnet.Masked().Addr(); base.IsValid() && base.Compare(end.Addr()) <= 0 && len(hosts) < needed; {
		hosts = append(hosts, base.Next().String())
		broadcast := base.AsSlice()
		for bit := subnet.Bits(); bit < base.BitLen(); bit++ {
			broadcast[bit/8] |= 0x80 >> (bit % 8)
		}
		base, _ = netip.AddrFromSlice(broadcast)
		base = base.Next()
	}
	return hosts, errors.Join(firstErr, lastErr)
}
