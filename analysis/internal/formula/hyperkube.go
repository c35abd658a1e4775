package formula

import (
	"regexp"
	"strings"

	"k8s-pillar-ls/analysis/internal/jinja"
)

var imageVersion = regexp.MustCompile(`:v((\d+\.\d+)\.\d+)[^:/]*$`)

// command stands for a function that would run something on the machine, and runs nothing.
// One answer is in the pillar: the kubernetes formula asks for the version of the hyperkube that it has itself installed.
func command(function string) jinja.Func {
	return func(c jinja.Call) jinja.Value {
		line := c.Text(c.Arg(0, "cmd"))
		if !strings.HasPrefix(line, "(hyperkube --version") {
			return jinja.NewUnknown(function)
		}
		image := lookUp(c, hostOf(c).pillar, jinja.NewString("kubernetes:common:hyperkube:image"), emptyText, colon)
		switch version := imageVersion.FindStringSubmatch(image.String()); {
		case version == nil:
			return jinja.NewUnknown("hyperkube.version")
		case strings.Contains(line, "awk"):
			// That is how the formula cuts the version down to two numbers.
			return jinja.NewString(version[2])
		default:
			return jinja.NewString(version[1])
		}
	}
}
