package inventory

import (
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/reclass"
)

// Limits on the count of one repeated entry, and on the machines of one model.
const (
	MaxRepeat = 10_000
	MaxNodes  = 50_000
)

type instance struct {
	host   string
	params []repeatedParam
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
func (o *Offspring) repeat(entry reclass.Value, symbol string) []instance {
	repeat := entry.Get("repeat")
	count, ok := o.repeatCount(repeat)
	if !ok {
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

	number := func(text string, spec reclass.Value, i int) string {
		return strings.ReplaceAll(text, symbol, pad(integer(spec.Get("start"), 1)+i, integer(spec.Get("digits"), 1)))
	}
	instances := make([]instance, count)
	for i := range instances {
		instances[i].host = number(entry.Get("name").Text(), repeat, i)
		for spec := range repeat.Get("params").Items() {
			text := number(spec.Get("value").String(), spec, i)
			for placeholder, list := range addresses {
				text = strings.ReplaceAll(text, placeholder, list[i])
			}
			instances[i].params = append(instances[i].params, repeatedParam{spec, text})
		}
	}
	return instances
}

func (o *Offspring) repeatCount(repeat reclass.Value) (int, bool) {
	count := repeat.Get("count")
	switch number := integer(count, MaxRepeat+1); {
	case count.Kind().IsUnsure():
		o.Underived++
	case !count.Exists():
		o.invalid(repeat, "repeat has no count, so Salt generates no nodes", "add one")
	case count.Kind() != reclass.Int:
		o.invalid(count.Origin(), fmt.Sprintf("the count of a repeat is %s, so Salt generates no nodes", count.Kind()), "write an integer without quotes")
	case number > MaxRepeat:
		message := fmt.Sprintf("this count is above the limit of %d copies, so the entry's nodes are not checked", MaxRepeat)
		o.Findings = append(o.Findings, finding.New(string(reclass.LimitExceeded), count.Origin().Written().Span(), message, ""))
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
