# What a claim is about. Commas join the words of one group.
# The firewall's weights were fitted to these entries: after a change, run `make train`.

# Where one clause ends and the next begins.
clause-end:
  pattern: '[.!?;:](?:\s+|$)|\n| - |, (?:so|but|and|just|which|though|then|as|since) |\bbut\b|[()]'

# Where an order could begin, inside a clause too.
phrase-end:
  pattern: '[.;:!?,] | (?:and|so) '

# Each with its long form. An underscore is a space. The first that fits is used.
contractions:
  words: >-
    ’,' ‘,' –,- —,_-_ can't,can_not cannot,can_not won't,will_not shan't,shall_not n't,_not 're_,_are_ 've_,_have_
    'll_,_will_ 'd_,_would_ i'm_,i_am_ it's_,it_is_ that's_,that_is_ there's_,there_is_ _dont_,_do_not_
    _doesnt_,_does_not_ _isnt_,_is_not_ _cant_,_can_not_ _w/o_,_without_

# British endings, each with the American one that the stemmer knows.
spellings:
  words: isation,ization ised,ized ising,izing

# Words that say how a thing is ruled or told, and not what it is.
about-nothing:
  words: >-
    must shall may might can could would should need needs needed require requires required requirement mandatory
    optional allow allowed permit permitted prohibited forbidden never always longer anymore every each per within
    least most up via use used using get gets got go goes going gone one two three four five six seven eight nine ten
    twelve thirty first new now also still just please fyi reminder remember note heads update updated policy policies
    rule rules company team people everyone anyone someone anything everything something nobody day days week weeks
    month months year years hour hours minute minutes time today tomorrow yesterday next last make makes made take
    takes keep keeps put want like ok okay fine yes thanks hi hey quick really actually well way thing things without
    said say says told tell know see let us back onwards forward effective immediately business working unless whether
    either ever yet already since etc

# Words that mean the same in a rule. Each group is known by its first.
synonyms:
  words: >-
    employee,staff,worker,personnel,colleague,hire,joiner,starter
    approve,approval,signoff,sign-off,authorize,authorise,authorization,authorisation,okayed,greenlight,countersign,consent
    manager,supervisor,boss,lead
    mfa,2fa,multifactor,multi-factor,two-factor,second-factor,otp,authenticator
    password,passphrase,passcode,pw
    login,log-in,signin,sign-in,logon
    laptop,notebook,macbook,workstation,computer
    production,prod
    deploy,deployment,release,ship,rollout
    review,reviewer,peer-review
    pr,pull-request,merge
    vendor,supplier
    customer,client
    delete,deletion,erase,purge,wipe,destroy
    retain,retention,kept
    expense,reimburse,reimbursement
    vacation,holiday,pto
    remote,wfh,home
    visitor,guest
    encrypt,encryption,encrypted,unencrypted
    pay,payment,payout
    buy,purchase,procurement
    contract,agreement
    log,logging,logs
    backup,snapshot
    rotate,rotation
    incident,breach
    flight,fly,flying,airfare
    meal,dinner,lunch,food
    office,building,premises,site,onsite,on-site
    badge,pass,keycard
    secret,credential
    sick,ill,illness
    salary,wage,payday
    test,testing,ci
    transfer,wire
    doctor,physician,clinician,prescriber
    medicine,medication,drug
    student,pupil

# A claim that has one of a pair where a fact has the other contradicts it.
opposites:
  words: >-
    enabled,disabled public,private internal,external before,after paid,unpaid encrypted,unencrypted
    encrypted,plaintext include,exclude included,excluded open,closed automatic,manual automatically,manually
    inside,outside minimum,maximum above,below over,under economy,business personal,company written,verbal
    writing,verbally refundable,non-refundable shared,individual shared,unique on,off active,inactive
    supported,unsupported free,charged permanent,temporary domestic,international

# Words that belong to one subject. A claim with one of them touches on a fact that has another. A group's place in
# the list is a feature, so add new ones at the end.
subjects:
  words: >-
    mfa,factor,authentication,authenticator,otp,2fa,token,yubikey,fob
    password,credential,secret,key,vault,passphrase,login,pin
    encrypt,plaintext,cleartext,bitlocker,filevault,cipher,tls,https,disk,unencrypted
    vpn,tunnel,wifi,network,firewall
    laptop,device,phone,tablet,machine,hardware,equipment,kit
    usb,stick,drive,thumb,removable,media
    admin,root,privilege,sudo,superuser,elevated
    access,permission,entry,enter,login,rights,view,look,see,sight,read
    account,profile
    incident,breach,leak,compromise,hack,phishing,attack
    report,notify,escalate,flag,inform,disclose,declare,tell,log,record,register
    patch,update,upgrade,vulnerability,cve,fix
    training,course,induction,module,awareness,certification,refresher
    leave,vacation,holiday,pto,off,absence
    parental,maternity,paternity,baby,adoption
    sick,illness,ill,unwell,medical
    salary,pay,compensation,wage,payroll,earnings,payslip,remuneration,income,paid
    bonus,reward,incentive,commission,referral
    hire,candidate,recruit,applicant,onboarding,joiner,starter,employment,newcomer
    background,screening,vetting,vet,screened,reference,dbs,clearance
    remote,home,wfh,telework,hybrid
    overtime,shift,rota,roster,hours,schedule
    notice,resign,resignation,quit,termination,dismissal,leaver,offboarding
    probation,trial
    contractor,freelancer,temp,consultant,agency,subcontractor
    bank,iban,sort,remittance,beneficiary,payee
    pay,payment,invoice,bill,remit,wire,transfer,settle,payout,disbursement
    approve,approver,signature,signatory,signoff,sign,countersign,authorise,permission,nod,blessing,clear,okay
    expense,claim,reimburse,receipt,spend,outlay
    receipt,proof,invoice,documentation,paperwork
    card,cardholder,amex,visa
    gift,voucher,present,hamper,hospitality,freebie
    crypto,cryptocurrency,bitcoin,ethereum,coin
    meal,lunch,dinner,breakfast,food,diem,subsistence,allowance
    travel,trip,journey,flight,hotel,airfare,fare
    mileage,kilometre,km,mile,car,driving,petrol,fuel
    economy,premium,class,cabin,seat
    supplier,vendor,provider,partner,merchant
    buy,purchase,order,procure,po,acquire
    quote,bid,tender
    budget,spend,cost,funding
    cash,till,float,petty,banknote,money
    refund,credit,reimburse,repay,chargeback,return
    discount,markdown,rebate,concession,price
    fee,charge,cost,price,rate,tariff
    loan,credit,mortgage,lending,overdraft
    limit,cap,ceiling,threshold,maximum,allowance,quota
    tax,vat
    donation,donor,gift,fundraising
    review,reviewer,eyes,unreviewed,approve,peer,check
    main,master,trunk,branch,merge,commit,push,pr
    code,commit,repository,repo,source,patch
    deploy,release,ship,pipeline,rollout,hotfix,push,publish
    production,live,prod,real
    test,staging,qa,dev,development,sandbox,demo,ci
    database,db,table,warehouse,dataset,datastore
    backup,snapshot,restore,dump,copy,replica
    retain,keep,kept,retention,store,archive,hold,preserve
    delete,purge,erase,wipe,shred,destroy,remove,discard,bin,dispose
    log,audit,trail,history
    edit,alter,amend,change,modify,rewrite,tamper,adjust
    oncall,pager,rotation,handover,duty,standby
    freeze,blackout,window
    library,dependency,package,licence,license
    cloud,aws,azure,gcp,bucket,region,server,host,hosting
    eu,europe,european,region,residency,overseas,abroad,offshore,country,foreign
    personal,pii,private,sensitive,gdpr,privacy
    data,record,information,detail,file
    anonymise,mask,redact,pseudonymise,scrub,deidentify
    consent,permission,optin,agree,opt
    customer,client,caller,buyer,shopper,guest,member,subscriber,tenant,passenger,policyholder
    patient,resident
    student,pupil,child,children,kid,minor
    parent,guardian,carer,family,relative,kin
    identity,id,passport,verify,identification,kyc,authenticate,prove
    verify,confirm,check,validate,callback,call,phone,ring
    contract,agreement,deal,terms,sow,msa,lease
    legal,lawyer,counsel,solicitor,attorney
    nda,nondisclosure,disclosure,confidentiality,confidential,secret,roadmap
    litigation,hold,lawsuit,subpoena,dispute
    conflict,interest
    sanction,embargo,aml,laundering,watchlist
    press,media,journalist,reporter,interview,statement,spokesperson
    publish,post,publication,announce,release
    marketing,newsletter,mailing,campaign,promotional,advertising
    visitor,guest,outsider
    reception,desk,lobby,signin,front
    escort,accompany,chaperone,supervise,unaccompanied,unescorted,alone,host,wander,unsupervised,unattended,solo
    badge,lanyard,keycard,pass,fob
    door,gate,entrance,exit,lock,unlock,prop
    office,building,site,premises,hq,headquarters,floor
    open,close,opening,closing,shut
    fire,drill,evacuation,alarm,extinguisher
    parking,park,garage
    room,area,zone,floor,ward,bay
    ppe,helmet,hat,goggles,glasses,gloves,boots,vest,hivis,harness,mask,protective,coat,gown
    ladder,scaffold,height,roof,harness
    forklift,truck,crane,hoist,lift,vehicle
    licence,license,certified,qualified,trained,certificate,ticket,accredited,registered
    inspect,inspection,check,examine,audit,survey,walkround
    maintenance,service,repair,servicing
    lockout,isolation,isolate,tagout,energised,power
    machine,press,equipment,guard,line
    chemical,solvent,reagent,acid,hazardous,waste
    injury,accident,miss,hurt,fall
    alcohol,drink,beer,wine,intoxicated
    smoke,smoking,vape,cigarette
    temperature,degree,fridge,freezer,cold,chilled,refrigerated,celsius
    allergen,allergy,nut,gluten
    hygiene,wash,sanitise,clean,disinfect,sterilise
    medicine,medication,drug,dose,tablet,pill,opioid,morphine,narcotic,controlled
    prescription,prescribe,script,dispense
    doctor,physician,consultant,gp,clinician,prescriber
    nurse,carer,midwife
    surgery,operation,theatre,procedure
    sample,specimen,blood
    exam,grade,mark,assessment,coursework,score,result
    deadline,due,cutoff,late,extension
    enrol,admission,register,registration
    photo,picture,image,video,filming,camera,cctv,footage,recording
    ticket,case,request,query,enquiry
    response,reply,respond,answer,sla
    support,helpdesk,service,agent
    complaint,grievance,appeal
    warranty,guarantee
    booking,reservation,appointment,slot
    cancel,cancellation
    delivery,shipment,shipping,dispatch,parcel,consignment,cargo,freight
    stock,inventory,goods
    speed,mph,kmh,knot
    rest,break,fatigue
    crew,pilot,captain,driver,operator
    email,mail,inbox
    chat,slack,teams,message,dm,text,whatsapp
    share,send,forward,paste,give,hand,disclose,pass
    language,english,german,french,spanish
    manager,supervisor,lead,boss,head,director
    two,second,dual,pair,another,both
    written,writing,paper,documented,verbal,oral
    ai,chatbot,llm,chatgpt,assistant
    software,app,application,tool,install,program,extension
    insurance,cover,policy,claim,premium
    key,keys,lock,safe,cabinet
