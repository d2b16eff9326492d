<#-- Shows the ArchiveSections, which the single page and the site's index share. -->

<#-- Links to the sections. A section's id begins with an underscore, as no package's name does. -->
<#macro navigation archive>
  <nav>
    <@links archive.steps/>
    <#if archive.plan?size != 0>
      <a href="#_plan">Plan</a>
    </#if>
    <@links archive.effects/>
    <a href="#_matrix">Packages</a>
    <#nested>
  </nav>
</#macro>

<#macro links sections>
  <#list sections as section>
    <a href="#_${section.table.id}">${section.table.shortTitle}</a>
  </#list>
</#macro>

<#-- report.js filters the rows by their data attributes. -->
<#macro tables sections>
  <#list sections as section>
    <#local table = section.table>
    <details id="_${table.id}"<#if table.id != "uploads"> open</#if>>
      <summary><b>${table.title}</b> <output></output></summary>
      <#list section.rows>
        <div class="scroll"><table class="stacks">
          <tr><#list table.heading as title><th>${title}</th></#list></tr>
          <#items as row>
            <tr data-words="${row.searchText}" data-on="${row.gpus?join(" ")}" data-level="${table.isTrouble?then(3, 0)}">
              <#list row.cells as cell>
                <td<#if !cell?is_first> data-label="${table.heading[cell?index]}"</#if>><#t>
                  <#list cell as word><#if word.href == "">${word.text}<#else><a href="${word.href}">${word.text}</a></#if><#sep> </#list><#t>
                </td>
              </#list>
            </tr>
          </#items>
        </table></div>
      </#list>
      <p>${table.note}</p>
    </details>
  </#list>
</#macro>

<#macro passedOver archive>
  <#list archive.passedOver as skipped>
    <p class="aside">Skipped ${skipped.packages}: ${skipped.reason}</p>
  </#list>
</#macro>

<#macro transition archive>
  <@tables archive.steps/>
  <#list archive.plan>
    <h2 id="_plan">Rebuilds, dependencies first</h2>
    <pre tabindex="0">
      <#items as line>
        ${line}
      </#items>
    </pre>
  </#list>
  <@tables archive.effects/>
</#macro>
