package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// timeDialects times check on the kinds of model other than Salt's.
func timeDialects(m *models) {
	table("Model", "reclass", "`check`", "")
	inventory := m.kapitan(1000)
	peer := timeProcess(inventory, 1, filepath.Join(*shared, "tools/reclass-oracle"), ".")
	own := timeProcess(inventory, 9, *program, "check")
	row("Kapitan, 1,000 targets", peer.String(), own.String(), fmt.Sprintf("%.0f times as fast", peer.time.Seconds()/own.time.Seconds()))
	row("1,000 plain pillars with Jinja, on as many targets", "", timeProcess(m.pillars(1000), 9, *program, "check").String(), "")
}

const componentClass = `classes: [common]
parameters:
  NAME:
    version: 1.2.3
    image: ${registry}/NAME:${NAME:version}
    replicas: 2
    port: 8080
  components:
    NAME:
      image: ${NAME:image}
      replicas: ${NAME:replicas}
      namespace: ${namespace}
      labels: ${labels}
      service: {type: ClusterIP}
      ports:
        http: {service_port: 80, container_port: '${NAME:port}'}
      env:
        LOG_LEVEL: ${log_level}
        URL: https://NAME.${domain}
        PASSWORD: ?{gpg:targets/${target_name}/NAME}
      healthcheck:
        readiness: {type: http, port: http, path: /ready, timeout_seconds: 3}
      resources:
        requests: {cpu: 100m, memory: 128Mi}
        limits: {cpu: 500m, memory: 512Mi}
  kapitan:
    compile:
    - {input_type: kadet, output_path: manifests, input_paths: [components/NAME]}
`

// kapitan has 60 components. Each target takes 8 of them, and one of 20 projects.
func (m *models) kapitan(targets int) string {
	files := map[string]string{
		"reclass-config.yml": "nodes_uri: targets\nallow_none_override: true\n",
		"classes/common.yml": "parameters:\n  target_name: ${_reclass_:name:short}\n  namespace: ${target_name}\n  log_level: info\n" +
			"  labels: {team: '${team}', target: '${target_name}'}\n  kapitan:\n    vars: {target: '${target_name}'}\n",
	}
	for i := range 60 {
		files[fmt.Sprintf("classes/components/c%d.yml", i)] = strings.ReplaceAll(componentClass, "NAME", fmt.Sprint("c", i))
	}
	for i := range 20 {
		files[fmt.Sprintf("classes/projects/p%d.yml", i)] = fmt.Sprintf("parameters: {team: t%d, domain: p%[1]d.example.org, registry: images.example.org}\n", i)
	}
	for i := range targets {
		var text strings.Builder
		fmt.Fprintf(&text, "classes:\n- projects.p%d\n", i%20)
		for j := range 8 {
			fmt.Fprintf(&text, "- components.c%d\n", (i+j*(1+i%7))%60)
		}
		fmt.Fprintf(&text, "parameters:\n  c%d: {replicas: 3}\n", i%60)
		files[fmt.Sprintf("targets/t%d.yml", i)] = text.String()
	}
	return m.write("inventory", files)
}

const hostPillar = `{%% from 'map.jinja' import stores %%}
include: [roles.pool]
kubernetes:
  pool:
    address: 10.1.%d.%d
    host: {name: '{{ grains.host }}'}
    network:
      calico:
        etcd:
          members:
          {%%- for store in stores %%}
          - {host: {{ store }}, port: 4001}
          {%%- endfor %%}
{%% if grains.virtual == 'physical' %%}
linux: {system: {cpu: {governor: performance}}}
{%% endif %%}
`

// pillars has a target and a pillar for each host, and ten targets that go by a grain.
func (m *models) pillars(hosts int) string {
	files := map[string]string{
		"map.jinja":      "{% set stores = ['10.0.0.1', '10.0.0.2', '10.0.0.3'] %}\n",
		"common.sls":     "ntp: {servers: [ntp.example.org]}\n",
		"roles/pool.sls": "kubernetes:\n  pool:\n    enabled: true\n    network:\n      calico: {enabled: true, image: a, calicoctl_image: b, cni_image: c}\n",
	}
	var top strings.Builder
	top.WriteString("base:\n  '*': [common]\n")
	for i := range 10 {
		fmt.Fprintf(&top, "  'G@site:s%d': [sites.s%[1]d]\n", i)
		files[fmt.Sprintf("sites/s%d.sls", i)] = fmt.Sprintf("ntp: {servers: [ntp.s%d.example.org]}\n", i)
	}
	for i := range hosts {
		fmt.Fprintf(&top, "  h%d: [hosts.h%[1]d]\n", i)
		files[fmt.Sprintf("hosts/h%d.sls", i)] = fmt.Sprintf(hostPillar, i/250, i%250)
	}
	files["top.sls"] = top.String()
	return m.write("pillar", files)
}
