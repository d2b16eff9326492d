<#-- The report of "check". The view is an Html.Content. -->
<#import "page.ftlh" as page>
<#import "matrix.ftlh" as matrix>
<#import "findings.ftlh" as findings>
<@page.frame view.title>
  <@page.heading view.summary/>
  <@matrix.filters view.matrix/>
  <@matrix.tables view.matrix/>
  <@findings.sharedCauses view.sharedCauses/>
  <@findings.subjectsAndRules view/>
</@page.frame>
