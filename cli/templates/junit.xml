<?xml version="1.0" encoding="UTF-8"?>
{%- let failures = report.findings.len() %}
<testsuites name="Precedent" tests="{{ failures.max(1) }}" failures="{{ failures }}" errors="0">
  <testsuite name="Precedent" tests="{{ failures.max(1) }}" failures="{{ failures }}" errors="0" skipped="0" time="0">
    {%- for finding in report.findings %}
    <testcase classname="{% if finding.method.is_empty() %}precedent{% else %}{{ finding.method }}{% endif %}" name="{{ details::headline(finding) }} [{{ finding.id }}]" time="0">
      <failure type="{{ details::name_of(finding.kind) }}" message="{{ finding.summary }}">
        {%- for row in details::rows(finding) %}
{{ row }}
        {%- endfor %}
        {%- if let Some(accept) = report.accept(finding) %}
Intended? {{ accept }}
        {%- endif %}
      </failure>
    </testcase>
    {%- else %}
    <testcase classname="precedent" name="no findings" time="0"/>
    {%- endfor %}
  </testsuite>
</testsuites>
