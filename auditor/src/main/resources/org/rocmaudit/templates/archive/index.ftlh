<#-- A site's first page. The view is an IndexPage. -->
<#import "/page.ftlh" as page>
<#import "/matrix.ftlh" as matrix>
<#import "/findings.ftlh" as findings>
<#import "sections.ftlh" as sections>
<#import "site.ftlh" as site>
<#macro groups all>
  <ul class="groups">
    <#list all as group>
      <li><@page.link group.link/>${group.counts}</li>
    </#list>
  </ul>
</#macro>
<@page.frame view.title>
  <@page.heading view.summary>
    <a href="report.json">The report as JSON</a>
  </@page.heading>
  <@sections.navigation view.archive>
    <a href="#_gpus">GPUs</a>
    <a href="#_sources">Sources</a>
    <a href="#_maintainers">Maintainers</a>
    <a href="#_trend">Trend</a>
  </@sections.navigation>
  <@matrix.filters view.matrix/>
  <@sections.transition view.archive/>
  <#if view.trend.runs?size == 1>
    <p>This is the first run, so every finding counts as new.</p>
  </#if>
  <#list view.changes as list>
    <@site.changes list/>
  </#list>
  <@matrix.tables view.matrix/>
  <@sections.passedOver view.archive/>
  <@findings.sharedCauses view.sharedCauses/>
  <h2 id="_trend">Trend</h2>
  <table class="trend">
    <tr><th>Date</th><th>Packages</th><th>Errors</th><th>Warnings</th></tr>
    <#list view.trend.runs as run>
      <tr>
        <td>${run.day}</td>
        <td>${run.packages}</td>
        <td><meter class="error" value="${run.errors}" max="${view.trend.highestCount}"></meter> ${run.errors}</td>
        <td><meter class="warning" value="${run.warnings}" max="${view.trend.highestCount}"></meter> ${run.warnings}</td>
      </tr>
    </#list>
  </table>
  <h2 id="_gpus">GPUs</h2>
  <p>
    <#list view.gpus as gpu>
      <a href="${gpu.link.href}" title="${gpu.products}">${gpu.link.text}</a>
    </#list>
  </p>
  <h2 id="_sources">Sources</h2>
  <@groups view.sources/>
  <h2 id="_maintainers">Maintainers and uploaders</h2>
  <@groups view.maintainers/>
</@page.frame>
