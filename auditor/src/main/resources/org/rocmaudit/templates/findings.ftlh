<#-- The parts of a page that show subjects, findings and rules. -->
<#import "page.ftlh" as page>

<#-- A FindingBlock. -->
<#macro finding block>
  <div class="finding" id="${block.id}">
    <b class="${block.severity}">${block.severity}</b>
    <a href="#rule-${block.rule}">${block.rule}</a> ${block.text} <a href="#${block.id}">link</a>
    <dl>
      <#list block.details as detail>
        <dt>${detail.label}</dt><dd><#if detail.isLink><a href="${detail.text}">${detail.text}</a><#else>${detail.text}</#if></dd>
      </#list>
    </dl>
  </div>
</#macro>

<#-- A SubjectSection. -->
<#macro subject section>
  <#list section.sentences as sentence>
    <p>${sentence}</p>
  </#list>
  <#list section.findings as block>
    <@finding block/>
  </#list>
  <@foldedTable "What stops it on other GPUs" section.obstacles/>
  <@foldedTable "Code for each target" section.codeSizes/>
  <#list section.fileGroups>
    <details><summary>${section.fileCount} with GPU code</summary><table>
      <tr><th>Files</th><th>Targets</th><th>Code</th></tr>
      <#items as group>
        <tr><td><@files group/></td><td>${group.targets}</td><td>${group.size}</td></tr>
      </#items>
    </table></details>
  </#list>
</#macro>

<#macro foldedTable title rows>
  <#list rows>
    <details><summary>${title}</summary><table>
      <#items as row>
        <tr><td>${row.name}</td><td>${row.text}</td></tr>
      </#items>
    </table></details>
  </#list>
</#macro>

<#macro files group>
  <#if group.count == 1>
    <code>${group.files[0].name}</code> ${group.files[0].text}<#t>
  <#else>
    <details><summary>${group.count} files in <code>${group.directory}</code></summary>
      <#list group.files as file>
        <div><code>${file.name}</code> ${file.text}</div>
      </#list>
      <#local unlisted = group.count - group.files?size>
      <div><#if unlisted != 0>and ${unlisted} more, which the JSON report lists</#if></div>
    </details>
  </#if>
</#macro>

<#-- A list of SharedCauseBlock. -->
<#macro sharedCauses causes>
  <#list causes>
    <section data-group>
      <h2>Findings with one cause</h2>
      <#items as cause>
        <div class="finding" data-group data-level="${cause.level}">
          <b class="${cause.severity}">${cause.severity}</b> ${cause.rule} ${cause.cause}
          <dl><dt>${cause.findingCount}</dt><dd>
            <#list cause.subjects as member>
              <a data-subject="${member.id}" href="${member.link.href}">${member.link.text}</a>
            </#list>
          </dd></dl>
        </div>
      </#items>
    </section>
  </#list>
</#macro>

<#-- A list of RuleSection. -->
<#macro rules sections>
  <#list sections>
    <h2>Rules</h2>
    <#items as rule>
      <details id="rule-${rule.id}"><summary><b>${rule.id}</b></summary>
        <#list rule.paragraphs as paragraph>
          <p><@page.spans paragraph/></p>
        </#list>
      </details>
    </#items>
  </#list>
</#macro>

<#-- The end of an Html.Content: every subject, and the rules that the findings name. -->
<#macro subjectsAndRules content>
  <h2 id="_subjects">Files and findings</h2>
  <#list content.overrideFindings as block>
    <@finding block/>
  </#list>
  <#list content.subjects as each>
    <details class="subject" id="${each.id}" data-subject="${each.id}"<#if each.hasError> open</#if>>
      <summary><b>${each.title}</b>${each.counts} <span class="aside">${each.origin}</span></summary>
      <@subject each.section/>
    </details>
  </#list>
  <@rules content.rules/>
</#macro>
