<#-- The parts that several pages of a site share. -->
<#import "/page.ftlh" as page>

<#-- The frame of every page but the index. -->
<#macro subpage title suite>
  <@page.frame title>
    <p><a href="../index.html">Overview</a> of ${suite}</p>
    <h1>${title}</h1>
    <#nested>
  </@page.frame>
</#macro>

<#-- A ChangeList. A long one starts folded. -->
<#macro changes list>
  <#local count = list.findings?size>
  <details id="${list.title?lower_case?replace(" ", "-")}"<#if count gt 0 && count lte 10> open</#if>>
    <summary><b>${list.title} in the last run: ${count}</b> <output></output></summary>
    <ul>
      <#list list.findings as finding>
        <li data-subject="${finding.subjectId}" data-level="${finding.level}"><b class="${finding.severity}">${finding.severity}</b>
          <#if finding.link??><@page.link finding.link/><#else>${finding.packageName}</#if>
          ${finding.text}</li>
      </#list>
    </ul>
  </details>
</#macro>
