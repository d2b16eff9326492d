<#-- A site's page of one package. The view is a PackagePage. -->
<#import "/findings.ftlh" as findings>
<#import "site.ftlh" as site>
<@site.subpage view.title view.suite view.links>
  <@findings.subject view.section/>
  <#list view.pastFindings as list>
    <@site.changes list/>
  </#list>
  <@findings.rules view.rules/>
</@site.subpage>
