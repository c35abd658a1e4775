package jinja_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"k8s-pillar-ls/analysis/internal/jinja"
)

var (
	seed      = flag.Uint64("seed", 1, "the seed of the random templates")
	templates = flag.Int("templates", 1500, "how many random templates to compare with Python's Jinja")
)

// grammar holds the ways to write each kind of thing, the first two of which lead to no deep nesting.
// It keeps to what Python 2 and 3 agree on.
var grammar = map[string][]string{
	"BODY": {"{{ ANY }}", "WORDS", "BODY BODY", "BODY\nBODY", "TAG", "TAG BODY", "TAG\n  TAG{{ ANY }}"},
	"TAG": {
		"{{DASH ANY DASH}}", "{#DASH note DASH#}", "{%DASH raw DASH%} {{ x }} {%DASH endraw DASH%}",
		"{%DASH if ANY DASH%} BODY {%DASH endif DASH%}", "{% if BOOL %}BODY{% elif ANY %}BODY{% else %}BODY{% endif %}",
		"{%DASH for i in INTS DASH%} {{ loop.index }}/{{ loop.length }}{{ loop.last }} BODY{% else %}none{% endfor %}",
		"{% for s in TEXTS if BOOL %}{{ loop.revindex0 }}{{ s }}{% if BOOL %}{% continue %}{% endif %}BODY{% endfor %}",
		"{% for s, i in MAP.items() %}{{ s }}={{ i }}{% if BOOL %}{% break %}{% endif %};{% endfor %}",
		"{% set i = INT %}", "{% set s, i = TEXT, INT %}", "{% set s %}BODY{% endset %}", "{% with i = INT, s = TEXT %}BODY{% endwith %}",
		"{% do l.append(INT) %}", "{% do l.extend(INTS) %}", "{% do d.update(MAP) %}", "{% do d.pop(TEXT, none) %}", "{% do d.setdefault(TEXT, INT) %}",
		"{% do l.insert(INT, INT) %}", "{% set n.count = n.count + INT %}", "{% filter upper %}BODY{% endfilter %}",
		"{% macro m(a, b=INT) %}<{{ a }} {{ b }}>BODY{% endmacro %}{{ m(ANY) }}{{ m(b=TEXT, a=1) }}",
		"{% macro w() %}[{{ caller(INT) }}]{% endmacro %}{% call(x) w() %}{{ x }}BODY{% endcall %}",
	},
	"DASH":  {"", "-"},
	"WORDS": {"a { b", "  \n x: }} \n\n", " é "},
	"ANY":   {"INT", "TEXT", "BOOL", "REAL", "INTS", "TEXTS", "MAP", "none", "(INT, TEXT)", "(ANY or ANY)", "(ANY and ANY)", "FAULT", "[ANY, {'k': ANY,},]"},
	"FAULT": {"data.gone", "gone", "data.name.gone", "(TEXT + INT)", "(INT|length)", "MAP[TEXT]", "INTS[INT]", "(data.gone.deeper is defined)", "(INT in TEXT)"},
	"INT": {
		"i", "DIGIT", "n.count", "data.ports.0", "(INT + INT * DIGIT)", "(INT - -INT)", "(INT // DIGIT)", "(INT % DIGIT)", "(DIGIT ** 2)", "(INT|abs)",
		"(TEXT|length)", "(INTS|sum)", "(TEXT|int)", "(REAL|int)", "(INT if BOOL else INT)", "MAP.get(TEXT, INT)", "(data.gone|default(INT))",
		"TEXT.find('b')", "TEXT.count('a')", "((INTS + [1])|max)", "((INTS + [1])|first)", "([0, 1]|last)",
	},
	"DIGIT": {"1", "2", "0", "3", "7", "12"},
	"REAL":  {"1.5", "0.1", "2e3", "(INT / 4)", "(REAL * REAL)", "(TEXT|float)", "(REAL|round(1))", "(REAL|round(0, 'ceil'))", "(INT + REAL)", "(REAL % 2)"},
	"TEXT": {
		"s", "LITERAL", "LITERAL", "data['name']", "(TEXT ~ ANY)", "(TEXT + TEXT)", "(TEXT * 2)", "(ANY|string)", "(TEXT|upper)", "(ANY|lower)",
		"(TEXT|capitalize)", "(TEXT|title)", "(TEXT|trim)", "TEXT.lstrip('a ')", "(TEXT|replace('a', TEXT))", "(TEXT|indent(DIGIT, BOOL))",
		"(INTS|join(TEXT))", "TEXT.join(TEXTS)", "TEXT[INT:]", "TEXT[:INT:-1]", "('%s:%03d%%' % (ANY, INT))", "('%5s|%.2f'|format(TEXT, REAL))",
		"'{}-{k}{{'.format(ANY, k=ANY)", "TEXT.rjust(DIGIT, '.')", "(TEXT|default('empty', true))", "(TEXT|reverse)", "((TEXT if BOOL) ~ '')", "(ANY|tojson ~ '')",
	},
	"LITERAL": {"'a'", "'b'", "''", "'A b-c'", `"it's"`, "' 12 '", "'1.5'", `'x\ny\n'`, "'a,b,,c'", `'\\d\x41' "é"`},
	"BOOL": {
		"true", "False", "(not ANY)", "(ANY == ANY)", "(INT != REAL)", "(INT < INT <= INT)", "(TEXT >= TEXT)", "(INTS > INTS)", "(TEXT in TEXT)",
		"(ANY not in INTS)", "(TEXT in MAP)", "(MAP[TEXT] is defined)", "(ANY is string)", "(ANY is not mapping)", "(ANY is number)", "(ANY is iterable)",
		"(ANY is none)", "(INT is odd)", "(INT is divisibleby 3)", "TEXT.startswith(TEXT)", "TEXT.isdigit()", "(BOOL is sameas true)",
	},
	"INTS": {
		"l[:]", "[]", "[INT, INT, INT]", "data.ports", "(range(DIGIT)|list)", "(INTS + INTS)", "INTS[INT:INT]", "(INTS|sort(reverse=BOOL))", "(INTS|unique|list)",
		"(INTS|select('even')|list)", "(INTS|reject|list)", "(TEXTS|map('length')|list)", "(MAP.values()|list)", "(INTS|reverse|list)",
		"([{'v': INT}, {'v': INT}]|selectattr('v', '>', 1)|map(attribute='v')|list)",
	},
	"TEXTS": {"['b', 'A', 'a']", "[s]", "TEXT.split()", "TEXT.split(',', 1)", "TEXT.rsplit(',', 1)", "TEXT.splitlines()", "(TEXTS|sort)", "(MAP|list)", "(MAP|dictsort|map('first')|list)"},
	"MAP":   {"d.copy()", "{'b': 1, 'a': 2}", "{}", "{TEXT: INT, TEXT: INT}", "dict(MAP, z=INT)"},
}

var symbol = regexp.MustCompile(`\b[A-Z]{3,}\b|DASH`)

func expand(random *rand.Rand, text string, depth int) string {
	return symbol.ReplaceAllStringFunc(text, func(name string) string {
		ways := grammar[name]
		if depth <= 0 {
			ways = ways[:2]
		}
		return expand(random, ways[random.IntN(len(ways))], depth-1)
	})
}

// renderInPython returns nil for each template that fails.
func renderInPython(t *testing.T, texts []string) (answers []*string) {
	const python = "/usr/bin/python3"
	if exec.Command(python, "-c", "import jinja2").Run() != nil {
		if os.Getenv("CI") != "" {
			t.Fatal("python3-jinja2 is not installed")
		}
		t.Skip("python3-jinja2 is not installed")
	}
	input, err := json.Marshal(texts)
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command(python, "testdata/render.py")
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(output, &answers); err != nil {
		t.Fatal(err)
	}
	return answers
}

func TestRandomTemplatesAgreeWithPython(t *testing.T) {
	const frame = "{% set i, s, l, d, n = 5, 'ab', [3, 1], {'a': 1}, namespace(count=0) %}TAG BODY{{ l }}{{ d }}{{ n.count }}"
	random := rand.New(rand.NewPCG(*seed, 0))
	texts := make([]string, *templates)
	for i := range texts {
		texts[i] = expand(random, frame, 3+i%3)
	}
	rendered, failed := 0, 0
	for i, want := range renderInPython(t, texts) {
		_, result := render(texts[i])
		fails := result.Err != nil || len(result.Faults) > 0
		switch {
		case want == nil && fails:
			failed++
		case want == nil:
			t.Errorf("%s\nfails only in Python, and gives %q", texts[i], result.Text)
		case fails:
			t.Errorf("%s\nfails only here: %v %+v", texts[i], result.Err, result.Faults)
		case result.Text == *want:
			rendered++
		case !jinja.HasPlaceholder(result.Text):
			t.Errorf("%s\ngives %q\nwant  %q", texts[i], result.Text, *want)
		}
	}
	t.Logf("%d render alike, and %d fail alike", rendered, failed)
	if rendered < len(texts)*3/4 || failed == 0 || rendered+failed < len(texts)*99/100 {
		t.Error("too few templates were compared")
	}
}
