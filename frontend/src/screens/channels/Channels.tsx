import { useQuery } from "@tanstack/react-query";
import { MessagesSquare } from "lucide-react";
import { Redirect, useLocation, useParams } from "wouter";
import { answer, api, at } from "@/api/client";
import { channelsQuery } from "@/api/queries";
import type { Channel } from "@/api/records";
import { queryClient, useStale } from "@/live/connection";
import { useCompany, useCompanyOf } from "@/records/company/current";
import { isDirect, titleOf } from "@/records/message/channelTitle";
import { RemoveButton } from "@/ui/ConfirmButton";
import { EditButton } from "@/ui/DialogButton";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
import { Empty, Loading } from "@/ui/States";
import { ChannelDialog } from "./ChannelDialog";
import { ChannelList } from "./ChannelList";
import { Conversation } from "./Conversation";

export default function Channels() {
  const { id } = useParams<{ id?: string }>();
  const query = useQuery(channelsQuery(useCompany().id));
  return (
    <Loaded what="the channels" query={query}>
      {(channels) => {
        const unread = channels.filter(({ unread }) => unread > 0);
        const first = unread.find(isDirect) ?? unread[0] ?? channels[0];
        const shownId = id ?? first?.id;
        return (
          <div className="flex min-h-0 flex-1 max-md:flex-col">
            {!id && first && <Redirect to={`/channels/${first.id}`} replace />}
            <ChannelList channels={channels} currentId={shownId} />
            <div className="flex min-h-0 min-w-0 flex-1 flex-col">
              {id ? (
                <Opened id={id} listed={channels.find((channel) => channel.id === id)} />
              ) : (
                <Screen title="Messages">
                  {first ? (
                    <Loading />
                  ) : (
                    <Empty icon={MessagesSquare} title="No channels">
                      Add a channel, or write to an agent.
                    </Empty>
                  )}
                </Screen>
              )}
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}

/** One that is not listed is new, gone, or another company's. */
function Opened({ id, listed }: { id: string; listed?: Channel }) {
  const query = useQuery({
    queryKey: ["channel", id],
    queryFn: () => answer(api.GET("/channels/{id}", at(id))),
    enabled: !listed,
  });
  return (
    <Loaded what="the channel" query={listed ? { data: listed, error: null, failureReason: null } : query}>
      {(channel) => <ChannelView channel={channel} />}
    </Loaded>
  );
}

function ChannelView({ channel }: { channel: Channel }) {
  useCompanyOf(channel);
  const [, navigate] = useLocation();
  const stale = useStale();
  const title = titleOf(channel);
  const actions = (
    <>
      <span title={channel.description} className="max-w-[50%] truncate text-muted max-sm:hidden">
        {channel.description}
      </span>
      {!isDirect(channel) && (
        <EditButton
          name={title}
          disabled={stale}
          dialog={(close) => <ChannelDialog channel={channel} onClose={close} />}
        />
      )}
      <RemoveButton
        name={isDirect(channel) ? "this conversation" : title}
        effect="Its messages are deleted. This cannot be undone."
        act={async () => {
          await api.DELETE("/channels/{id}", at(channel.id));
          await queryClient.refetchQueries({ queryKey: channelsQuery(channel.companyId).queryKey });
          navigate("/channels", { replace: true });
        }}
      />
    </>
  );
  return (
    <Screen title={title} actions={actions}>
      <Conversation channel={channel} />
    </Screen>
  );
}
