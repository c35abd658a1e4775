package lint

import (
	"cmp"
	"iter"
	"slices"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/schema"
)

// A pass is one call of a rule.
type pass struct {
	rule *Rule
	run  *run
	record
}

// Report adds a finding of the rule, which the caller may go on to fill in.
// The message names the culprit and the consequence, and the remedy what to do.
func (p *pass) Report(span source.Span, message, remedy string) *finding.Finding {
	f := finding.New(p.rule.Name, span, message, remedy)
	p.adopt(f)
	return f
}

func (p *pass) adopt(f *finding.Finding) {
	f.Severity = cmp.Or(f.Severity, p.rule.Severity)
	f.BreaksNodes = p.rule.Severity == finding.Error
	p.findings = append(p.findings, f)
}

// Schemas returns the schemas of the model's pillars.
func (p *pass) Schemas() *schema.Set { return p.run.Schemas }

// A FilePass is about the text of one file. Its findings affect the nodes that include the file.
type FilePass struct {
	*pass
	*model.Content
	file *model.File
}

// EachValue calls visit for every value in the file's parameters, with the steps that lead there.
// It leaves out what a repeated key hides, and the scalars that Jinja has had a part in.
func (p *FilePass) EachValue(visit func(steps []yamldoc.Step)) {
	if len(p.Doc.Repeats) == 0 && !p.IsTemplate {
		p.Parameters().Walk(visit)
		return
	}
	lost := map[*yamldoc.Element]bool{}
	for _, repeat := range p.Doc.Repeats {
		lost[repeat.Lost.Value] = true
	}
	p.Parameters().Walk(func(steps []yamldoc.Step) {
		value := steps[len(steps)-1].Value
		isPrinted := value.IsScalar() && p.HasJinjaIn(value.Span())
		if !isPrinted && !slices.ContainsFunc(steps, func(step yamldoc.Step) bool { return lost[step.Value] }) {
			visit(steps)
		}
	})
}

// Including returns the nodes that include the file. The rule is then called again after any edit.
func (p *FilePass) Including() []*model.Node {
	p.isVolatile = true
	return p.run.Including(p.file.Path)
}

// A NodePass is about the values of one node. Its findings affect that node.
type NodePass struct {
	*pass
	node *model.Node
	// sections is shared by the rules on the network.
	sections []*section
}

// ID returns the node's name.
func (p *NodePass) ID() string { return p.node.ID }

// Origin says how the node comes to be.
func (p *NodePass) Origin() model.Origin { return p.node.Origin }

// IsMachine is false for a class or a pillar that is resolved alone.
func (p *NodePass) IsMachine() bool { return p.node.IsMachine() }

// Options returns the node's reclass options.
func (p *NodePass) Options() *reclass.Options { return p.node.Pillar.Options }

// IsPartial reports whether a class of the node is missing, so that it may have any other value too.
func (p *NodePass) IsPartial() bool { return p.node.Pillar.IsPartial() }

// MayLack reports whether classes that could not be read might set something at a path.
func (p *NodePass) MayLack(path ...string) bool { return p.node.Pillar.MayLack(path...) }

// Get returns the value at a path. The rule may read all that is below it, and what that is made from.
func (p *NodePass) Get(path ...string) reclass.Value {
	p.readPath(path)
	return p.node.Pillar.Get(path...)
}

// Definitions returns what each class states for a path, in merge order.
func (p *NodePass) Definitions(path ...string) []reclass.Definition {
	p.readPath(path)
	return p.node.Pillar.Definitions(path...)
}

// Respellings returns the references that put a scalar into a string in another spelling than it was written in.
func (p *NodePass) Respellings() []*reclass.Reference { return p.node.Pillar.Respellings }

// Follow returns the value that a reference leads to.
func (p *NodePass) Follow(reference *reclass.Reference) reclass.Value {
	path, value := p.node.Pillar.Follow(reference)
	p.readPath(path)
	for _, inner := range reference.Inner() {
		p.Follow(inner)
	}
	return value
}

// Pillar returns all of the node. The rule is then called again after any edit that reaches the node.
func (p *NodePass) Pillar() *reclass.Pillar {
	p.isVolatile = true
	return p.node.Pillar
}

// A ClusterPass is about the nodes of one cluster. Its findings affect the nodes that they are told of.
type ClusterPass struct {
	*pass
	// Name is empty for the nodes that have no cluster.
	Name  string
	nodes []*model.Node
}

// Machines yields the cluster's machines, in order of ID.
func (p *ClusterPass) Machines() iter.Seq[*NodePass] {
	return func(yield func(*NodePass) bool) {
		for _, node := range p.nodes {
			if node.IsMachine() && !yield(&NodePass{pass: p.pass, node: node}) {
				return
			}
		}
	}
}

// A ModelPass is about the whole model. Its findings affect the nodes that they are told of.
type ModelPass struct {
	*pass
	*model.Resolution
}
