<#-- A site's page of one package. The view is a PackagePage. -->
<#import "/page.ftlh" as page>
<#import "/findings.ftlh" as findings>
<#import "site.ftlh" as site>
<@site.subpage view.title view.suite>
  <p>
    <#if view.source??>Source ${view.source}.</#if>
    <#list view.maintainers as maintainer>
      <br><@page.link maintainer/>
    </#list>
  </p>
  <@findings.subject view.section/>
  <#list view.pastFindings as past>
    <#list past.lines>
      <h2>${past.title}</h2>
      <#items as line>
        <p>${line}</p>
      </#items>
    </#list>
  </#list>
  <@findings.rules view.rules/>
</@site.subpage>
