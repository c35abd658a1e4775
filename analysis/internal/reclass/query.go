package reclass

import (
	"errors"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A query is a $[ … ] that asks about the exports of all nodes.
type query struct {
	allEnvironments, ignoreErrors bool
	// listsNames is set for $[ if … ]; other queries map each node's name to its export at path.
	listsNames bool
	path       []string
	tests      []queryTest
}

type queryTest struct {
	// or says how the test joins those before it.
	or, negated bool
	export      []string
	// The export is compared with the asking node's parameter at self, or else with constant.
	self     []string
	constant *term
}

var (
	queryOption   = regexp.MustCompile(`(?i)^\s*\+(?:(AllEnvs)|IgnoreErrors)`)
	queryOperator = regexp.MustCompile(`(\s[=!]=)`)
	queryInteger  = regexp.MustCompile(`^-?\d+$`)
	queryDecimal  = regexp.MustCompile(`^-?(?:\d+\.\d*|\.\d+)`)

	errQueryShape = errors.New("expected exports:PATH, with or without tests such as `if exports:role == web`")
)

func (o *Options) parseQuery(body string) (*query, error) {
	q := new(query)
	for option := queryOption.FindStringSubmatch(body); option != nil; option = queryOption.FindStringSubmatch(body) {
		q.allEnvironments = q.allEnvironments || option[1] != ""
		q.ignoreErrors = q.ignoreErrors || option[1] == ""
		body = body[len(option[0]):]
	}
	words := strings.Fields(queryOperator.ReplaceAllString(body, "$1 "))
	if len(words) == 0 {
		return nil, errQueryShape
	}
	q.listsNames = len(words) > 1 && strings.EqualFold(words[0], "if")
	if !q.listsNames {
		q.path, words = o.SplitPath(words[0])[1:], words[1:]
	}
	for ; len(words) > 0; words = words[4:] {
		joiner := strings.ToLower(words[0])
		if len(words) < 4 || len(q.tests) == 0 && joiner != "if" || len(q.tests) > 0 && joiner != "and" && joiner != "or" {
			return nil, errQueryShape
		}
		test, err := o.parseTest(words[1], words[2], words[3])
		if err != nil {
			return nil, err
		}
		test.or = joiner == "or"
		q.tests = append(q.tests, test)
	}
	return q, nil
}

func (o *Options) parseTest(left, operator, right string) (queryTest, error) {
	test := queryTest{negated: operator == "!="}
	if operator != "==" && operator != "!=" {
		return test, errors.New("a test needs == or != with blanks around it")
	}
	for _, word := range []string{left, right} {
		path := o.SplitPath(word)
		switch first := strings.ToLower(path[0]); {
		case queryInteger.MatchString(word):
			number, _ := new(big.Int).SetString(word, 10)
			test.constant = newScalar(Int, number.String())
		case queryDecimal.MatchString(word):
			number, err := strconv.ParseFloat(word, 64)
			if err != nil {
				return test, errors.New("a word in a test cannot start like a decimal number, as an address does")
			}
			test.constant = newScalar(Float, yamldoc.FormatFloat(number))
		case first == "exports":
			test.export = path[1:]
		case first == "self":
			test.self = path[1:]
		case first == "true" || first == "false":
			test.constant = newScalar(Bool, strings.ToUpper(first[:1])+first[1:])
		default:
			test.constant = newScalar(String, word)
		}
	}
	if test.export == nil || test.self == nil && test.constant == nil {
		return test, errors.New("a test compares one exports:PATH with a self:PATH or a constant")
	}
	return test, nil
}

// operands returns the paths that the query reads on the asking node. q may be nil.
func (q *query) operands() (paths [][]string) {
	if q == nil {
		return nil
	}
	for _, test := range q.tests {
		if len(test.self) > 0 {
			paths = append(paths, test.self)
		}
	}
	return paths
}
