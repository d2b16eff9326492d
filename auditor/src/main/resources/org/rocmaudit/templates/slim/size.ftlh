<#-- The report of "size". The view is a SizePage. -->
<#import "/page.ftlh" as page>
<#macro table rows>
  <table>
    <#list rows as row>
      <tr><td class="number">${row.size}</td><td><meter value="${row.bytes}" max="${view.totalBytes}"></meter></td><td>${row.name}</td></tr>
    </#list>
  </table>
</#macro>
<@page.frame title="the size of " + view.name script=assets.emptyScript>
  <h1>Where the bytes are</h1>
  <#list view.unread as line>
    <p class="error">Could not be read: ${line}</p>
  </#list>
  <#list view.summary as line>
    <p>${line}</p>
  </#list>
  <#list view.choices>
    <h2>Pick a GPU</h2>
    <#items as choice>
      <details name="gpu"><summary>${choice.gpus?join(" ")}: ${choice.removable} could go</summary>
        <#list choice.savings as line>
          <p>${line}</p>
        </#list>
        <#list choice.sections as section>
          <p><b>${section.title}</b></p>
          <@table section.rows/>
        </#list>
      </details>
    </#items>
  </#list>
  <div class="scroll"><svg class="treemap" viewBox="0 0 ${view.treemap.width} ${view.treemap.height}" role="img" aria-label="Directories and files, by size">
    <#list view.treemap.tiles as tile>
      <g><title>${tile.title}</title><rect class="shade${tile.shade}" x="${tile.x}" y="${tile.y}" width="${tile.width}" height="${tile.height}"/>
        <#if tile.label??>
          <text x="${tile.label.x}" y="${tile.label.y}">${tile.label.text}</text>
        </#if>
      </g>
    </#list>
  </svg></div>
  <#list view.sections as section>
    <h2>${section.title}</h2>
    <@table section.rows/>
  </#list>
</@page.frame>
