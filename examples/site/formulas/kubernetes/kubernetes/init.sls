{%- from 'kubernetes/map.jinja' import master, pool with context -%}
{{ pool.package }}:
  pkg.installed

/etc/default/kubelet:
  file.managed:
  - source: salt://kubernetes/files/kubelet
  - template: jinja
{%- if master.get('enabled') %}

/etc/kubernetes/basic_auth.csv:
  file.managed:
  - source: salt://kubernetes/files/basic_auth.csv
  - template: jinja
  - mode: 600
{%- endif %}
