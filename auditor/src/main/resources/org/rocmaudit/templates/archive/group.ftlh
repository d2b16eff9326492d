<#-- A site's page of one maintainer or uploader. The view is a GroupPage. -->
<#import "/page.ftlh" as page>
<#import "site.ftlh" as site>
<@site.subpage view.name view.suite>
  <@site.changes view.newFindings/>
  <table>
    <tr><th>Package</th><th>Findings</th></tr>
    <#list view.packages as row>
      <tr><td><@page.link row.link/></td><td>
        <#list row.findings as finding>
          <div><b class="${finding.severity}">${finding.severity}</b> <@page.link finding.rule/> ${finding.message}</div>
        </#list>
      </td></tr>
    </#list>
  </table>
</@site.subpage>
