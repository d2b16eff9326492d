<#-- The parts that several pages of a site share. -->
<#import "/page.ftlh" as page>

<#-- The frame of every page but the index. -->
<#macro subpage title suite links=[]>
  <@page.frame title>
    <p><a href="../index.html">Overview</a> of ${suite}</p>
    <h1>${title}</h1>
    <#list links as link>
      <p><@page.link link/></p>
    </#list>
    <#nested>
  </@page.frame>
</#macro>

<#-- A ChangeList. A long one starts folded. -->
<#macro changes list>
  <#local count = list.findings?size>
  <details id="${list.id}"<#if count gt 0 && count lte 10> open</#if>>
    <summary><b>${list.title}: ${count}</b> <output></output></summary>
    <ul>
      <#list list.findings as finding>
        <li data-subject="${finding.subjectId}" data-level="${finding.level}" data-owner="${finding.owner}"><b class="${finding.severity}">${finding.severity}</b>
          <#if finding.link??><@page.link finding.link/><#else>${finding.packageName}</#if>
          ${finding.text} <span class="aside">(<@page.spans finding.dates/>)</span></li>
      </#list>
    </ul>
  </details>
</#macro>
