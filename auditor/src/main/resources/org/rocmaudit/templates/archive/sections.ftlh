<#-- Shows the ArchiveSections, which the single page and the site's index share. -->

<#-- Links to the sections. A section's id begins with an underscore, as no package's name does. -->
<#macro navigation archive>
  <nav>
    <#list archive.overlay as table>
      <a href="#_${table.id}">${table.shortTitle}</a>
    </#list>
    <a href="#_matrix">Packages</a>
    <#if archive.plan?size != 0>
      <a href="#_plan">Plan</a>
    </#if>
    <#nested>
  </nav>
</#macro>

<#macro overlay archive>
  <#list archive.overlay as table>
    <details id="_${table.id}"<#if table.id != "uploads"> open</#if>>
      <summary><b>${table.title}</b></summary>
      <div class="scroll"><table class="stacks">
        <#list table.rows as row>
          <#local heading = table.rows[0]>
          <#if row?is_first>
            <tr><th>${row[0]}</th><th>${row[1]}</th><th>${row[2]}</th></tr>
          <#else>
            <tr><td>${row[0]}</td><td data-label="${heading[1]}">${row[1]}</td><td data-label="${heading[2]}">${row[2]}</td></tr>
          </#if>
        </#list>
      </table></div>
      <p>${table.note}</p>
    </details>
  </#list>
</#macro>

<#macro passedOverAndPlan archive>
  <#list archive.passedOver as skipped>
    <p class="aside">Passed over ${skipped.count}: ${skipped.reason}</p>
  </#list>
  <#list archive.plan>
    <h2 id="_plan">Rebuilds, dependencies first</h2>
    <pre tabindex="0">
      <#items as line>
        ${line}
      </#items>
    </pre>
  </#list>
</#macro>
