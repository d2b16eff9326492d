<#-- An archive's report as one page. The view is an ArchivePage. -->
<#import "/page.ftlh" as page>
<#import "/matrix.ftlh" as matrix>
<#import "/findings.ftlh" as findings>
<#import "sections.ftlh" as sections>
<@page.frame view.content.title>
  <@page.heading view.content.summary/>
  <@sections.navigation view.archive>
    <a href="#_subjects">Findings</a>
  </@sections.navigation>
  <#list view.simulatedChanges>
    <pre>
      <#items as line>
        ${line}
      </#items>
    </pre>
  </#list>
  <@matrix.filters view.content.matrix/>
  <@sections.transition view.archive/>
  <@matrix.tables view.content.matrix/>
  <@sections.passedOver view.archive/>
  <@findings.sharedCauses view.content.sharedCauses/>
  <@findings.subjectsAndRules view.content/>
</@page.frame>
